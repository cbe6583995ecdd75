# METADATA
# title: A pool's type label tells its type
# description: |
#   YurtAppSets and people select pools by the label `nodepool.openyurt.io/type`, so a false one sends workloads to
#   the wrong side. OpenYurt sets it at creation only, from 1.5, and never checks it. A request without the label
#   passes, because the controller adds it. So does the manifest of a pool that was never stored, which has no UID.
#   The controller never changes a label that is there, so an exemption holds.
# custom:
#   severity: medium
#   needs:
#     jobToDeny: type-label
#   wayOut: Set the label to the pool's type in lower case, or remove it for the controller to add.
#   causes:
#     - ids: [missing-label]
#       wayOut: Add the label. YurtAppSets that select pools by it will then deploy here too.
#       command: >-
#         kubectl label nodepools.apps.openyurt.io/<name> nodepool.openyurt.io/type=<details.expected> --overwrite
#     - ids: [wrong-label]
#       wayOut: Correct the label. YurtAppSets that select pools by it will then move their workloads to match.
#       command: >-
#         kubectl label nodepools.apps.openyurt.io/<name> nodepool.openyurt.io/type=<details.expected> --overwrite
package rules.pool_type_label

import data.lib.exemption
import data.lib.finding
import data.lib.keys
import data.lib.pool
import data.lib.request

violation contains finding.new(
	`NodePool %s is of type %s, but its label nodepool.openyurt.io/type says "%s". Set it to %s.`,
	[request.name, pool.type_of(request.new), _label(request.new), _expected],
	{"cause": "wrong-label", "label": _label(request.new), "expected": _expected},
) if {
	not request.is_delete
	not _label(request.new) in {null, _expected}
	[_label(request.new), pool.type_of(request.new)] != [_label(request.old), pool.type_of(request.old)]
	not exemption.applies
}

violation contains finding.new(
	"NodePool %s has no type label, so selectors miss it. Label it nodepool.openyurt.io/type=%s.",
	[request.name, _expected],
	{"cause": "missing-label", "expected": _expected},
) if {
	request.is_audit
	object.get(request.new, ["metadata", "uid"], "") != ""
	_label(request.new) == null
	not exemption.applies
}

_expected := lower(pool.type_of(request.new))

_label(subject) := object.get(subject, ["metadata", "labels", keys.pool_type], null)
