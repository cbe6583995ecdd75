# METADATA
# description: |
#   A node's labels, annotations and taints, and the JSON annotations that list some of them,
#   each flattened to {[kind, key]: value}. A taint's key is "key:effect".
package lib.attributes

of(node) := _flat({
	"labels": object.get(node, ["metadata", "labels"], {}),
	"annotations": object.get(node, ["metadata", "annotations"], {}),
	"taints": object.get(node, ["spec", "taints"], []),
})

# One entry of of(node), at less cost.
value_on(node, "label", key) := node.metadata.labels[key]

value_on(node, "annotation", key) := node.metadata.annotations[key]

value_on(node, "taint", key) := [object.get(taint, "value", "") | some taint in node.spec.taints; _taint_key(taint) == key][0]

# Empty where the annotation is absent or unreadable.
listed(node, annotation) := _flat(json.unmarshal(node.metadata.annotations[annotation])) if {
	not is_unreadable(node, annotation)
} else := {}

is_unreadable(node, annotation) if {
	text := node.metadata.annotations[annotation]
	not _is_readable(text)
}

_is_readable(text) if {
	json.is_valid(text)
	list := json.unmarshal(text)
	is_object(list)
	_is_string_map(object.get(list, "labels", null))
	_is_string_map(object.get(list, "annotations", null))
	_is_taint_list(object.get(list, "taints", null))
}

_is_string_map(null)

_is_string_map(entries) if {
	is_object(entries)
	every value in entries {
		is_string(value)
	}
}

_is_taint_list(null)

_is_taint_list(taints) if {
	is_array(taints)
	every taint in taints {
		_is_string_map(object.remove(taint, {"timeAdded"}))
		_is_time(object.get(taint, "timeAdded", null))
	}
}

_is_time(null)

# Rego's clock covers fewer years than Go's, which the controller reads with.
_is_time(text) if is_number(time.parse_rfc3339_ns(regex.replace(text, `^\d{4}`, "2000")))

# Of two taints with one key and effect, OpenYurt applies the first.
_flat(list) := object.union_n(array.concat(
	[
		{["label", key]: value | some key, value in list.labels},
		{["annotation", key]: value | some key, value in list.annotations},
	],
	array.reverse([{["taint", _taint_key(taint)]: object.get(taint, "value", "")} | some taint in list.taints]),
))

_taint_key(taint) := concat(":", [object.get(taint, "key", ""), object.get(taint, "effect", "")])
