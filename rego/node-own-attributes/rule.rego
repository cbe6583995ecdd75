# METADATA
# title: A node keeps its own labels, annotations and taints
# description: |
#   OpenYurt copies a pool's labels, annotations and taints over whatever a node has under the same keys, and deletes
#   them when the pool drops them. The controller saves the node's values in `yurtgate.io/own-attributes` and gives
#   them back. This rule is the interlock: it holds OpenYurt's write until the value is on record, and OpenYurt
#   retries. Meanwhile that pool's status and the propagation to its other nodes wait, so turn the rule and the
#   controller's job on and off together. The constraint's file says `dryrun` for that reason. The overlay `deny`
#   makes it `deny`, and so does the command line with its embedded copy. A file that you pass with `--policy` counts
#   as it is written, so pass `deploy/overlays/deny` and not `constraints/` to judge as a deny install does.
#
#   It also guards the bookkeeping. A kubelet that could write it could have labels "restored" that NodeRestriction
#   denies it. An administrator may repair or remove a record only while it is unreadable, and may change or
#   drop an entry of `previous-attributes` only together with the value on the node, which would else pass for its own.
#
#   Both annotations have the shape `{"labels": {}, "annotations": {}, "taints": []}`, and a taint is known by its key and effect.
#   A node with no key in common with its pool gets no record.
#
#   | When | Then |
#   |---|---|
#   | The pool drops a key | The node's value returns, unless the key has been set again meanwhile |
#   | You edit or delete a key while the pool holds it | That is not recorded, and the recorded value still returns |
#   | The node is released | The pool's values go, except those changed since, and the node's own return |
#   | An annotation is too large to stand beside its copy | It is moved into the record. If there is still no room, the pool waits, and the node gets the event `AttributesNotWritten` |
#   | The pool held a key before yurtgate was installed | The node's value was lost then, and nothing returns |
#   | The node left its pool without a release or a record | It is left alone, and the audit reports it |
#   | Either annotation is unreadable | The node is left alone, with the event `UnreadableAttributes` and a finding |
#
#   After several refusals OpenYurt waits for minutes, so the controller touches one waiting node of the pool every 30 seconds, with
#   the annotation `yurtgate.io/nudged-at`. To turn all this off, leave `deploy/components/own-attributes` out of your overlay. Do so
#   if yurt-manager runs with `--enable-sync-nodepool-configurations=false`. Records stay on the nodes even after an uninstall, since
#   they are the only copy of those values.
# custom:
#   severity: high
#   needs:
#     jobToDeny: own-attributes
#     unguardedJob: a kubelet can forge its record
#   wayOut: >-
#     Leave the bookkeeping annotations to OpenYurt and yurtgate-sync, and make sure that the latter runs (`yurtgate
#     doctor`).
#   causes:
#     - ids: [not-recorded]
#       wayOut: Wait, since OpenYurt tries again once the value is on record. If this lasts, run `yurtgate doctor`.
#     - ids: [written-by-kubelet, record-changed, claims-removed, claims-garbled, claim-dropped]
#       wayOut: Leave the annotation as it is. OpenYurt and yurtgate-sync keep it.
#     - ids: [no-room]
#       wayOut: >-
#         Save a copy of the large annotation that the message names and then shorten it, or drop the key from the
#         pool. A pool's own annotations count twice on a node, so shortening those helps too.
#     - ids: [left-behind]
#       wayOut: >-
#         Check that no workload relies on the keys in `details.attributes`. Then remove them from the node, and after
#         them the annotation `nodepool.openyurt.io/previous-attributes`.
#     - ids: [unreadable]
#       wayOut: >-
#         Save the annotation's text, since it may hold the only copy of the node's own values. Then rewrite it as a
#         JSON object of labels, annotations and taints.
package rules.node_own_attributes

import data.lib.attributes
import data.lib.exemption
import data.lib.finding
import data.lib.keys
import data.lib.node
import data.lib.record
import data.lib.request

violation contains found if {
	request.is_write
	some found in _refusals
	not exemption.applies
}

violation contains found if {
	request.is_audit
	some found in _faults
	not exemption.applies
}

_refusals contains finding.new(
	"Node %s: its own %s %s is not on record yet, so its pool cannot take it over. The pool's status and other nodes wait for yurtgate-sync to record it; if this lasts, check that it runs.",
	[request.name, kind, key],
	{"cause": "not-recorded", "key": sprintf("%s %s", [kind, key])},
) if {
	request.is_update
	_changes(keys.previous_attributes)
	not attributes.is_unreadable(request.new, keys.own_attributes)

	# That would be a repair, and the controller records nothing before it.
	not attributes.is_unreadable(request.old, keys.previous_attributes)
	some [kind, key] in _newly_claimed
	own := _held[[kind, key]]
	not _recorded[[kind, key]] == own
}

_refusals contains finding.new(
	"Node %s: a kubelet cannot write the annotation %s. Leave it as it is.",
	[request.name, annotation],
	{"cause": "written-by-kubelet", "key": annotation},
) if {
	request.by_kubelet
	some annotation in _bookkeeping
	_changes(annotation)
}

_refusals contains finding.new(
	"Node %s: only yurtgate-sync changes the annotation yurtgate.io/own-attributes. Leave it as it is.",
	[request.name],
	{"cause": "record-changed"},
) if {
	_is_update_by_others
	_changes(keys.own_attributes)
	not attributes.is_unreadable(request.old, keys.own_attributes)
}

_refusals contains finding.new(
	"Node %s is in pool %s, so its annotation nodepool.openyurt.io/previous-attributes must stay, and stay readable. Keep it; it goes when the node is released.",
	[request.name, node.old_pool],
	{"cause": "claims-removed"},
) if {
	_is_update_by_others
	_changes(keys.previous_attributes)
	_loses_claims
	node.old_pool != ""
}

_refusals contains finding.new(
	"Node %s: its annotation nodepool.openyurt.io/previous-attributes must stay readable. Leave it as it is.",
	[request.name],
	{"cause": "claims-garbled"},
) if {
	_is_update_by_others
	_changes(keys.previous_attributes)
	_garbles_claims
	node.old_pool == ""
}

_refusals contains finding.new(
	"Node %s would keep its pool's %s %s while nodepool.openyurt.io/previous-attributes stops listing it, and could lose its own value. Leave that annotation as it is.",
	[request.name, kind, key],
	{"cause": "claim-dropped", "key": sprintf("%s %s", [kind, key])},
) if {
	_is_update_by_others
	_changes(keys.previous_attributes)
	not _garbles_claims
	some [kind, key], claim in _claimed_before
	not _claimed[[kind, key]] == claim
	not _claimed[[kind, key]] == _kept[[kind, key]]
	_passes_for_own([kind, key])
}

_faults contains finding.new(
	concat(" ", [
		"Node %s has no room in its annotations to record its own %s, so pool %s waits for it.",
		_way_to_room.text,
	]),
	array.concat([request.name, _largest_own, node.pool], _way_to_room.args),
	{"cause": "no-room", "attributes": sort({concat(" ", id) | some id, _ in _own})},
) if {
	count(_own) > 0
	record.exists(node.pool)
	_excess > 0
}

_faults contains finding.new(
	"Node %s is in no pool but still carries a pool's attributes. yurtgate-sync cleans released nodes. Otherwise remove what nodepool.openyurt.io/previous-attributes lists and then that annotation.",
	[request.name],
	{"cause": "left-behind", "attributes": sort({concat(" ", id) | some id, _ in _claimed})},
) if {
	count(_claimed) > 0
	node.pool == ""
}

_faults contains finding.new(
	"Node %s has an unreadable annotation %s. Rewrite it as a JSON object of labels, annotations and taints.",
	[request.name, annotation],
	{"cause": "unreadable", "key": annotation},
) if {
	some annotation in _bookkeeping
	attributes.is_unreadable(request.new, annotation)
}

_bookkeeping := [keys.own_attributes, keys.previous_attributes]

_annotation(subject, key) := object.get(subject, ["metadata", "annotations", key], null)

_changes(key) if _annotation(request.old, key) != _annotation(request.new, key)

_loses_claims if _annotation(request.new, keys.previous_attributes) == null

_loses_claims if _garbles_claims

_garbles_claims if {
	attributes.is_unreadable(request.new, keys.previous_attributes)
	not attributes.is_unreadable(request.old, keys.previous_attributes)
}

# OpenYurt changes a key in the same write as its claim, but for the keys that it puts back itself.
_passes_for_own(id) if {
	node.old_pool != ""
	not _loses_claims
	id in object.keys(_kept)
	not id in {
		["label", keys.pool], ["label", keys.host_network], ["label", keys.pool_type],
		["annotation", keys.previous_attributes],
	}
}

# A released node may keep the pool's value, unless that blocks the return of its own.
_passes_for_own(id) if {
	node.old_pool == ""
	_kept[id] == _claimed_before[id]
	_claimed_before[id] != _recorded[id]
}

_is_update_by_others if {
	request.is_update
	not request.by_kubelet
	not request.by_controller
}

_held := attributes.of(request.old)

_kept := attributes.of(request.new)

_recorded := attributes.listed(request.new, keys.own_attributes)

_claimed := attributes.listed(request.new, keys.previous_attributes)

_claimed_before := attributes.listed(request.old, keys.previous_attributes)

_newly_claimed := object.keys(_claimed) - object.keys(_claimed_before)

_unrecorded[[kind, key]] := value if {
	some claim in record.fact(node.pool, "claims")
	[kind, key] := split(claim, " ")
	value := attributes.value_on(request.new, kind, key)
	not [kind, key] in object.keys(_claimed)
	not _recorded[[kind, key]] == value
}

# Kubernetes' limit on the keys and values of an object's annotations together.
_annotation_limit := 262144

_annotation_sizes[key] := count(key) + finding.bytes(value) if some key, value in request.new.metadata.annotations

_own := object.union(_recorded, _unrecorded)

_pool_annotations contains trim_prefix(claim, "annotation ") if {
	some claim in record.fact(node.pool, "claims")
	startswith(claim, "annotation ")
}

_held_annotations contains id[1] if {
	some id, _ in _claimed
	id[0] == "annotation"
}

# Two writes must fit: the controller's, which may move a claimed annotation into the record, and then OpenYurt's.
_excess := (_record_size + max([_size_beside_record, _size_once_taken_over])) - _annotation_limit

_size_beside_record := _size_without({keys.own_attributes} | (_pool_annotations - _held_annotations))

_size_once_taken_over := _claim_bytes + _size_without(union({
	{keys.own_attributes, keys.previous_attributes},
	_pool_annotations,
	_held_annotations,
}))

_size_without(left_out) := sum([size | some size in object.remove(_annotation_sizes, left_out)])

default _claim_bytes := 0

_claim_bytes := record.fact(node.pool, "claimBytes")

_record_size := (object.get(_annotation_sizes, keys.own_attributes, count(keys.own_attributes)) + added) - replaced if {
	added := sum([_entry_size(id, value) | some id, value in _unrecorded])
	replaced := sum([_json_size(_recorded[id]) | some id, _ in _unrecorded])
}

# The JSON around an entry takes at most 64 bytes.
_entry_size(id, value) := (count(id[1]) + _json_size(value)) + 64

# Unlike json.marshal, the controller does not escape HTML.
_json_size(text) := finding.bytes(json.marshal(regex.replace(text, `[<>&]`, "x")))

_largest_own := concat(" ", max({[count(value), id] | some id, value in _own})[1])

default _way_to_room := {"text": "Shorten the pool's annotations, or drop the key from the pool.", "args": []}

_way_to_room := {"text": "Save and shorten its annotation %s, or drop the key from the pool.", "args": [key]} if {
	editable := object.remove(_annotation_sizes, {keys.own_attributes, keys.previous_attributes} | _held_annotations)
	[size, key] := max({[bytes, name] | some name, bytes in editable})
	size > _excess
}
