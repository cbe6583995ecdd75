# METADATA
# title: Chosen fields of any kind never change
# description: |
#   Many APIs have fields that a controller reads once. A later edit is stored, and then ignored or half applied.
#   This template refuses it on any kind and any cluster version, also where the edit adds or removes the field or
#   its parent. Messages leave the values out, since they may be secret. There is no default constraint: write one,
#   or generate it from markers with [`yurtgate immutable generate`](../reference/immutable.md).
#
#   A path is written as `spec.boot.size`, `metadata.labels["example.com/owner"]` or `spec.disks[name=*].size`, and `null` counts as
#   absent. A field with a `default` is never unset, so `setOnce` then acts as `fixed`. Gatekeeper reads numbers as 64-bit floats,
#   so a change in the last digits of an integer above 2^53 is missed. A quantity with a binary suffix and more than 19 digits is
#   compared as text.
# custom:
#   severity: high
#   admissionOnly: true
#   wayOut: Keep the stored value, or create a new object with the new one.
#   causes:
#     - ids: [field-changed]
#       wayOut: Keep the stored value, or create a new object with the new one.
#     - ids: [no-fields]
#       wayOut: List at least one field in the constraint's `spec.parameters.fields`.
#   required: [fields]
#   parameters:
#     fields:
#       type: array
#       minItems: 1
#       description: The fields to guard.
#       items:
#         type: object
#         required: [path]
#         properties:
#           path:
#             type: string
#             description: >-
#               Keys joined by dots, with `["a.b/c"]` for odd keys. `[key=*]` pairs the items that both lists have,
#               at most four times in a path.
#             pattern: '^([\w-]+|\["[^"\\]+"\])(\.[\w-]+|\.?\["[^"\\]+"\])*(\[[\w-]+=\*\](\.[\w-]+|\.?\["[^"\\]+"\])+){0,3}(\[[\w-]+=\*\](\.[\w-]+|\.?\["[^"\\]+"\])*)?$'
#           mode:
#             type: string
#             enum: [fixed, setOnce, appendOnly]
#             description: >-
#               `fixed` (the default): adding or removing the field is a change too. `setOnce`: fixed once it has a
#               value. `appendOnly`: the old list is a prefix of the new, or with `compare: set` a subset.
#           compare:
#             type: string
#             enum: [exact, set, quantity]
#             description: >-
#               `exact` (the default), `set` (order and repeats do not count), or `quantity`
#               (1Ti is 1024Gi; exact where a side is not a quantity).
#           default:
#             x-kubernetes-preserve-unknown-fields: true
#             description: An absent field counts as this value.
#           emptyIsAbsent:
#             type: boolean
#             description: >-
#               An empty string, list or object, and an object of only zero values, count as absent:
#               as the field's value, and under any key inside it.
#     clusterAPIDryRun:
#       type: boolean
#       description: Admit a dry run that is annotated `topology.cluster.x-k8s.io/dry-run`.
package rules.immutable_fields

import data.lib.comparison
import data.lib.exemption
import data.lib.fieldpath
import data.lib.finding
import data.lib.request

violation contains finding.new(
	concat(" ", ["%s %s: %s", _messages[_mode(field)]]),
	[input.review.kind.kind, request.name, place.at],
	{"cause": "field-changed", "key": place.at, "mode": _mode(field)},
) if {
	request.is_update
	not _is_topology_dry_run
	some field in input.parameters.fields
	some place in fieldpath.pairs(field.path, request.old, request.new)
	not comparison.permits(field, place.old, place.new)
	not exemption.applies
}

# The schema cannot require spec.parameters itself, and a constraint that guards nothing must not look enforced.
violation contains finding.new(
	"%s %s is matched by a constraint that lists no fields. Give the constraint spec.parameters.fields, or delete it.",
	[input.review.kind.kind, request.name],
	{"cause": "no-fields"},
) if {
	count(object.get(input, ["parameters", "fields"], [])) == 0
	not request.is_delete
}

_mode(field) := object.get(field, "mode", "fixed")

_messages := {
	"fixed": "cannot be changed, added or removed. Keep it as stored, or create a new object.",
	"setOnce": "is already set and cannot change. Keep it as stored, or create a new object.",
	"appendOnly": "can only be added to. Keep the items that it has, or create a new object.",
}

_is_topology_dry_run if {
	input.parameters.clusterAPIDryRun == true
	input.review.dryRun == true
	"topology.cluster.x-k8s.io/dry-run" in object.keys(request.new.metadata.annotations)
}
