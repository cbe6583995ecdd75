# METADATA
# description: Whether a field may go from one value to another. null stands for an absent value.
package lib.comparison

import data.lib.quantity

# options: mode, compare, default and emptyIsAbsent, as immutable-fields documents them.
permits(options, old, new) if _permits(
	object.get(options, "mode", "fixed"),
	object.get(options, "compare", "exact"),
	_comparable(options, _effective(options, old)),
	_comparable(options, _effective(options, new)),
)

_effective(options, value) := object.get(options, "default", null) if {
	_is_absent(options, value)
} else := value

_is_absent(_, null)

_is_absent(options, value) if {
	options.emptyIsAbsent == true
	_is_empty(value)
}

_is_empty(value) if value in {"", []}

_is_empty(value) if {
	is_object(value)
	leaves := {leaf | walk(value, [_, leaf]); not is_object(leaf)}
	count(leaves - {"", 0, false, null, []}) == 0
}

# A list stays one, so that its items can be compared as the options say.
_comparable(options, value) := value if {
	not options.emptyIsAbsent == true
} else := [_pruned(item) | some item in value] if {
	is_array(value)
} else := _pruned(value)

# Rego cannot rebuild a nested value, so this lists its nodes by path, less the empty members and what they hold.
_pruned(value) := nodes if {
	type_name(value) in {"object", "array"}
	empty := {path |
		walk(value, [path, node])
		is_string(path[count(path) - 1])
		_is_absent({"emptyIsAbsent": true}, node)
	}
	nodes := {[path, _shape(node)] |
		walk(value, [path, node])
		not path in empty
		not array.slice(path, 0, count(path) - 1) in empty
	}
} else := value

_shape(node) := {} if {
	is_object(node)
} else := [] if {
	is_array(node)
} else := node

_permits(_, compare, old, new) if _same(compare, old, new)

_permits("setOnce", _, null, _)

_permits("appendOnly", compare, old, new) if _extends(compare, _list(old), _list(new))

_list(null) := []

_list(value) := value if is_array(value)

_extends("set", old, new) if count(_set(old) - _set(new)) == 0

_extends(compare, old, new) if {
	every index, item in old {
		_same(compare, item, new[index])
	}
}

_same(_, old, new) if old == new

_same("set", old, new) if _set(old) == _set(new)

_same("quantity", old, new) if quantity.canonical(old) == quantity.canonical(new)

_set(list) := {item | some item in list} if is_array(list)
