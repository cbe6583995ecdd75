# METADATA
# title: A node's role fits its pool
# description: |
#   The label `openyurt.io/is-edge-worker` decides whether OpenYurt treats a node as an edge node. Anything but `true`
#   silently counts as false, and an edge worker in a Cloud pool gets the autonomy and the traffic of the wrong side.
#
#   A control-plane node may not join an Edge pool: OpenYurt 1.7 would cordon it, convert it and restart its
#   containers. kubeadm labels a node only after it has registered; that write passes, and the audit reports the node.
# custom:
#   severity: medium
#   wayOut: >-
#     A node's edge worker label is `true` in an Edge pool only, and a control-plane node stays out of Edge pools.
#   causes:
#     - ids: [bad-value]
#       wayOut: >-
#         Set the label to `false`, which is what it counts as now. OpenYurt 1.7 takes that write only from the node
#         itself, so act as the node. If it should be an edge worker, convert it afterwards.
#       command: >-
#         kubectl label node/<name> <details.label>=false --overwrite --as system:node:<name> --as-group system:nodes
#     - ids: [edge-worker-in-cloud-pool]
#       wayOut: >-
#         If it is an edge node, move it to an Edge pool with `yurtgate node move`. If only the label is wrong, set it
#         to `false` as the node itself (`kubectl label --as system:node:NAME --as-group system:nodes`); its pods are
#         then no longer kept while it is offline.
#     - ids: [control-plane-joins-edge-pool]
#       wayOut: Leave the node in no pool, or put it in a Cloud pool.
#     - ids: [control-plane-in-edge-pool]
#       wayOut: >-
#         Take it out with `yurtgate node release --allow-control-plane`, one such node at a time. Never delete or
#         reset it.
#     - ids: [not-a-writer]
#       wayOut: Leave the label to the node and to the constraint's `writers`.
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
import data.lib.registration
import data.lib.request

violation contains found if {
	not request.is_delete
	some found in _findings
	not registration.is_repeated
	not exemption.applies
}

_findings contains finding.new(
	`Node %s has the label %s="%s". Set it to true or false, as the node itself; OpenYurt 1.7 lets nobody else.`,
	[request.name, keys.edge_worker, _role],
	{"cause": "bad-value", "value": _role, "label": keys.edge_worker},
) if {
	not _role in {null, "true", "false"}
	_role != _old_role
}

_findings contains finding.new(
	"Node %s cannot be an edge worker in the Cloud pool %s. Register it in an Edge pool, or have the node itself set %s=false.",
	[request.name, node.pool, keys.edge_worker],
	{"cause": "edge-worker-in-cloud-pool"},
) if {
	_role == "true"
	record.fact(node.pool, "type") == "Cloud"
	[_role, node.pool] != [_old_role, node.old_pool]
}

_findings contains finding.new(
	"Node %s is a control-plane node, so it cannot join the Edge pool %s: OpenYurt would convert it. Leave it in no pool, or use a Cloud pool.",
	[request.name, node.pool],
	{"cause": "control-plane-joins-edge-pool"},
) if {
	request.is_write
	node.pool != node.old_pool
	_is_control_plane_at_the_edge
}

_findings contains finding.new(
	"Node %s is a control-plane node in the Edge pool %s, where OpenYurt converts it. Release it from the pool; do not delete or reset it.",
	[request.name, node.pool],
	{"cause": "control-plane-in-edge-pool"},
) if {
	request.is_audit
	_is_control_plane_at_the_edge
}

_findings contains finding.new(
	"Node %s: %s may not change the label %s. Leave that to the node, or to one of this constraint's writers.",
	[request.name, _user, keys.edge_worker],
	{"cause": "not-a-writer", "user": _user},
) if {
	request.is_update
	is_array(input.parameters.writers)
	_role != _old_role
	not _may_write
}

_is_control_plane_at_the_edge if {
	node.is_control_plane
	record.fact(node.pool, "type") == "Edge"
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
