# METADATA
# title: A node's role fits its pool
# description: |
#   The label `openyurt.io/is-edge-worker` decides whether OpenYurt treats a node as an edge node. Anything but `true`
#   silently counts as false, and an edge worker in a Cloud pool gets the autonomy and the traffic of the wrong side.
#
#   A control-plane node may not join an Edge pool: OpenYurt 1.7 would cordon it, convert it and restart its
#   containers. kubeadm labels a node only after it has registered; that write passes, and the audit reports the node.
#
#   A Node names its pool without a UID. So if a Cloud pool is created again as an Edge pool while the controller is stopped, the
#   rule judges by the old type, and may refuse an edge worker. Start the controller, or delete that pool's record.
# custom:
#   severity: medium
#   needs:
#     state: an edge worker in a Cloud pool, or a control-plane node in an Edge pool
#   wayOut: >-
#     A node's edge worker label is `true` in an Edge pool only, and a control-plane node stays out of Edge pools.
#   causes:
#     - ids: [bad-value]
#       wayOut: >-
#         If a write was refused, leave the label as it was, or spell the value that you meant as `true` or `false`.
#         A bad value that is stored counts as `false`, so set that. OpenYurt 1.7 takes the write only from the node
#         itself, so act as the node.
#       command: >-
#         kubectl label node/<name> <details.label>=false --overwrite --as system:node:<name> --as-group system:nodes
#     - ids: [edge-worker-in-cloud-pool]
#       wayOut: >-
#         If it is an edge node, move it to an Edge pool with `yurtgate node move NODE --to POOL`. If only the label is
#         wrong, set it to `false` as the node itself (`kubectl label --as system:node:NAME --as-group system:nodes`);
#         its pods are then no longer kept while it is offline.
#     - ids: [control-plane-joins-edge-pool]
#       wayOut: Leave the node in no pool. Unless it was released from a pool, it may join a Cloud pool instead.
#     - ids: [control-plane-in-edge-pool]
#       wayOut: >-
#         On OpenYurt 1.7, take it out with `yurtgate node release NODE --allow-control-plane`, one such node at a time,
#         and leave it in no pool. Earlier releases let no node leave and convert none: exempt it, and replace it with
#         another control-plane node before you upgrade. Never just delete or reset it.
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
	object.union({"cause": "bad-value", "value": _role}, _stored_label),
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
	not _may_register_in_a_successor
	[_role, node.pool] != [_old_role, node.old_pool]
}

_findings contains finding.new(
	concat(" ", [
		"Node %s is a control-plane node, so it cannot join the Edge pool %s: OpenYurt would convert it.",
		_other_place,
	]),
	[request.name, node.pool],
	{"cause": "control-plane-joins-edge-pool"},
) if {
	request.is_write
	node.pool != node.old_pool
	_is_control_plane_at_the_edge
}

_findings contains finding.new(
	"Node %s is a control-plane node in the Edge pool %s, where OpenYurt 1.7 converts it. Release it on 1.7, or exempt it. Do not delete or reset it.",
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

# The command needs this detail. It would demote a node whose bad value was refused, so only an audit has it.
default _stored_label := {}

_stored_label := {"label": keys.edge_worker} if request.is_audit

default _other_place := "Leave it in no pool, or use a Cloud pool."

_other_place := "Leave it in no pool." if node.release_mark(request.old) != ""

# The pool may have come back with the other type. If it has not, node-pool-terminating refuses the node.
_may_register_in_a_successor if {
	request.is_create
	record.fact(node.pool, "terminating") == true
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
