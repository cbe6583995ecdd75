# METADATA
# title: A node's role fits its pool
# description: |
#   The label `openyurt.io/is-edge-worker` decides whether OpenYurt treats a node as an edge node. Anything but `true`
#   silently counts as false, and an edge worker in a Cloud pool gets the autonomy and the traffic of the wrong side.
# custom:
#   severity: medium
#   wayOut: >-
#     Set the label to `false` on a cloud node and `true` on an edge node. An edge node in a Cloud pool
#     has to move to an Edge pool.
#   parameters:
#     writers:
#       type: array
#       items: {type: string, minLength: 1}
#       description: >-
#         If set, only these users or groups, and the node itself, may change the label. On OpenYurt 1.7 list
#         `system:serviceaccount:kube-system:yurt-manager-yurt-node-conversion-controller`.
package rules.node_role

import data.lib.exemption
import data.lib.finding
import data.lib.keys
import data.lib.node
import data.lib.record
import data.lib.request

violation contains found if {
	not request.is_delete
	some found in _findings
	not exemption.applies
}

_findings contains finding.new(
	`Node %s has the label openyurt.io/is-edge-worker="%s". Set it to true or false.`,
	[request.name, _role],
	{"cause": "bad-value", "value": _role},
) if {
	not _role in {null, "true", "false"}
	_role != _old_role
}

_findings contains finding.new(
	"Node %s cannot be an edge worker in the Cloud pool %s. Set openyurt.io/is-edge-worker=false, or register it in an Edge pool.",
	[request.name, node.pool],
	{"cause": "edge-worker-in-cloud-pool"},
) if {
	_role == "true"
	record.fact(node.pool, "type") == "Cloud"
	[_role, node.pool] != [_old_role, node.old_pool]
}

_findings contains finding.new(
	"Node %s: %s may not change the label openyurt.io/is-edge-worker. Leave that to the node, or to one of this constraint's writers.",
	[request.name, _user],
	{"cause": "not-a-writer", "user": _user},
) if {
	request.is_update
	is_array(input.parameters.writers)
	_role != _old_role
	not _may_write
}

_role := object.get(request.new, ["metadata", "labels", keys.edge_worker], null)

_old_role := object.get(request.old, ["metadata", "labels", keys.edge_worker], null)

_user := object.get(input.review, ["userInfo", "username"], "")

_may_write if _user == concat("", ["system:node:", request.name])

_may_write if _user in input.parameters.writers

_may_write if {
	some group in input.review.userInfo.groups
	group in input.parameters.writers
}
