# METADATA
# title: A pool's spec is valid
# description: |
#   OpenYurt copies `spec.labels`, `spec.annotations` and `spec.taints` onto a pool's nodes unchecked. One bad key
#   makes the API server refuse that update, which stops the propagation and the pool's status for all its nodes. A
#   reserved key would move or mislabel them. Reserved are the pool label, `apps.openyurt.io/desired-nodepool`,
#   `openyurt.io/is-edge-worker`, `nodepool.openyurt.io/hostnetwork`, `nodepool.openyurt.io/previous-attributes`,
#   `kubernetes.io/hostname` and `yurtgate.io/*`.
#
#   An update is refused only for the faults that it adds.
# custom:
#   severity: medium
#   wayOut: >-
#     Correct the field that the message names, and see with `yurtgate check --before OLD --after NEW --live` what that
#     does to the pool's nodes.
#   causes:
#     - ids: [bad-shape, bad-key, bad-value, not-a-string, annotations-too-large, bad-effect, duplicate-taint]
#       wayOut: >-
#         Correct it in the pool's manifest. The pool's attributes then reach its nodes, and
#         `yurtgate check --before OLD --after NEW --live` shows what that changes.
#     - ids: [bad-name, bad-type, cloud-host-network]
#       wayOut: This cannot be changed in a pool. Create a new pool, and move any nodes there.
#     - ids: [bad-strategy]
#       wayOut: Set the strategy to `random` or `mark`.
#     - ids: [reserved-key]
#       wayOut: >-
#         Do not add the key. If the pool has it already, dropping it makes OpenYurt delete it from the nodes that took
#         it, which `yurtgate check --before OLD --after NEW --live` lists. If there are none, just drop it. For
#         `kubernetes.io/hostname`, work out each node's right value, drop the key, wait until the pool's value has
#         gone, and label the nodes that lack theirs. For the pool label, first label the nodes
#         `apps.openyurt.io/desired-nodepool=POOL`, from which OpenYurt puts it back, and remove that label once their
#         `previous-attributes` no longer lists the key. Nodes cannot lose the edge worker or the hostnetwork label this
#         way, so keep those keys and exempt the pool.
package rules.pool_spec

import data.lib.exemption
import data.lib.finding
import data.lib.keys
import data.lib.pool
import data.lib.request
import data.lib.syntax

violation contains finding.new(
	concat(" ", ["NodePool %s:", _messages[fault.cause]]),
	array.concat([request.name], fault.args),
	{"cause": fault.cause, "key": fault.key},
) if {
	not request.is_delete
	some fault in (_faults(request.new) - _faults(request.old))
	not exemption.applies
}

_messages := {
	"bad-name": "its name is not a valid label value, so no node could join. Create a pool with a name of at most 63 characters.",
	"bad-type": `spec.type is "%s". Create the pool as Edge or Cloud.`,
	"cloud-host-network": "a Cloud pool cannot have hostNetwork. Create the pool without it, or as Edge.",
	"bad-strategy": `spec.leaderElectionStrategy is "%s". Use random or mark.`,
	"bad-shape": "%s has the wrong shape. Write labels and annotations as mappings, and taints as a list of key, value and effect.",
	"bad-key": `%s has the bad key "%s". Use [dns.prefix/]name, the name of at most 63 letters, digits and inner "-_.".`,
	"bad-value": `%s gives "%s" the bad value "%s". Use a string of at most 63 letters, digits and inner "-_.".`,
	"not-a-string": `%s gives "%s" a value that is not a string. Quote it.`,
	"reserved-key": `%s has the reserved key "%s", which overwrites that of its nodes. Do not add it. Dropping it later deletes theirs, so see the rule page first.`,
	"annotations-too-large": "spec.annotations is over the 256 KiB that a node can hold. Shorten it.",
	"bad-effect": `spec.taints gives "%s" the effect "%s". Use NoSchedule, PreferNoSchedule or NoExecute.`,
	"duplicate-taint": `spec.taints has "%s" with effect %s more than once. Keep one.`,
}

_faults(subject) := union({
	_name_faults(subject),
	_type_faults(subject),
	_host_network_faults(subject),
	_strategy_faults(subject),
	_shape_faults(subject),
	_size_faults(subject),
	_effect_faults(subject),
	_duplicate_faults(subject),
	{fault | some entry in _entries(subject); fault := _entry_fault(entry)},
})

_fault(cause, key, args) := {"cause": cause, "key": key, "args": args}

_name_faults(subject) := {_fault("bad-name", "metadata.name", []) |
	name := subject.metadata.name
	not syntax.is_label_value(name)
}

_type_faults(subject) := {_fault("bad-type", "spec.type", [type]) |
	type := pool.type_of(subject)
	not type in {"Edge", "Cloud"}
}

_host_network_faults(subject) := {_fault("cloud-host-network", "spec.hostNetwork", []) |
	pool.type_of(subject) == "Cloud"
	pool.host_network(subject)
}

_strategy_faults(subject) := {_fault("bad-strategy", "spec.leaderElectionStrategy", [strategy]) |
	strategy := subject.spec.leaderElectionStrategy
	not strategy in {"random", "mark", "", null}
}

# The CRD refuses these too, but a pull request should not be green until then.
_shape_faults(subject) := {_fault("bad-shape", path, [path]) |
	some field in ["labels", "annotations", "taints"]
	value := subject.spec[field]
	not _has_shape(field, value)
	path := concat(".", ["spec", field])
}

_has_shape(_, null)

_has_shape(field, value) if {
	field != "taints"
	is_object(value)
}

_has_shape("taints", value) if {
	is_array(value)
	every taint in value {
		is_object(taint)
	}
}

_size_faults(subject) := {_fault("annotations-too-large", "spec.annotations", []) |
	hex_digits := sum([count(hex.encode(concat("", [key, value]))) | some key, value in subject.spec.annotations])
	hex_digits / 2 > 256 * 1024
}

_effect_faults(subject) := {_fault("bad-effect", sprintf("%v:%v", id), id) |
	some taint in subject.spec.taints
	id := _taint_id(taint)
	not id[1] in {"NoSchedule", "PreferNoSchedule", "NoExecute"}
}

_duplicate_faults(subject) := {_fault("duplicate-taint", sprintf("%v:%v", id), id) |
	ids := [_taint_id(taint) | some taint in subject.spec.taints]
	some index, id in ids
	id in array.slice(ids, 0, index)
}

_taint_id(taint) := [object.get(taint, "key", ""), object.get(taint, "effect", "")]

_entries(subject) := union({
	{_entry("spec.labels", key, value) | some key, value in subject.spec.labels},
	{_entry("spec.annotations", key, value) | some key, value in subject.spec.annotations},
	{_entry("spec.taints", _taint_id(taint)[0], object.get(taint, "value", "")) | some taint in subject.spec.taints},
})

_entry(field, key, value) := {"field": field, "key": key, "value": value, "id": sprintf("%s[%v]", [field, key])}

# A reserved key's fault carries its value, so that changing the value counts as a new fault.
_entry_fault(entry) := _fault("bad-key", entry.id, [entry.field, entry.key]) if {
	not _has_valid_key(entry)
} else := object.union(_fault("reserved-key", entry.id, [entry.field, entry.key]), {"value": entry.value}) if {
	_is_reserved(entry.key)
} else := _fault("not-a-string", entry.id, [entry.field, entry.key]) if {
	not type_name(entry.value) in {"string", "null"}
} else := _fault("bad-value", entry.id, [entry.field, entry.key, entry.value]) if {
	entry.field != "spec.annotations"
	is_string(entry.value)
	not syntax.is_label_value(entry.value)
}

_has_valid_key(entry) if syntax.is_key(entry.key)

_has_valid_key(entry) if {
	entry.field == "spec.annotations"
	syntax.is_annotation_key(entry.key)
}

_is_reserved(key) if startswith(key, "yurtgate.io/")

_is_reserved(key) if key in {
	keys.pool, keys.desired_pool, keys.edge_worker, keys.host_network,
	keys.previous_attributes, "kubernetes.io/hostname",
}
