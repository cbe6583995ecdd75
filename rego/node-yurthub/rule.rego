# METADATA
# title: A pool's nodes run yurthub in its mode
# description: |
#   A node without yurthub has no autonomy and no pool-local traffic, yet looks like any other member. OpenYurt 1.7
#   converts the nodes of Edge pools only, and nothing reports a cloud node that lacks yurthub.
#
#   Up to 1.6 yurthub is a static pod, whose working mode the controller copies into the pool's record. From 1.7 it is
#   a systemd unit, and the label `openyurt.io/is-edge-worker` is the only sign of it. The rule refuses no request.
# custom:
#   severity: medium
#   auditOnly: true
#   needs:
#     pods: a missing yurthub pod, or one in the wrong mode
#     jobToAudit: yurthub
#   wayOut: Give each member of a pool a yurthub in the pool's mode.
#   causes:
#     - ids: [conversion-failed]
#       wayOut: >-
#         Read the log of the node's conversion Job, fix the cause, and delete the Job to start another round. That
#         restarts the node's containers, so run `kubectl drain` first.
#     - ids: [not-converted, no-yurthub]
#       wayOut: >-
#         Run `kubectl drain` first, because a conversion can restart every container. Then install yurthub with
#         `yurtgate node convert NODE`, and uncordon the node.
#     - ids: [wrong-mode]
#       wayOut: >-
#         The mode is set when a host joins. `yurtgate node move NODE --to POOL`, with its own pool, drains and deletes
#         the Node, and prints the commands that reset the host and join in the right mode. Exempt a control-plane node
#         instead, since a reset destroys its etcd member.
#   parameters:
#     requirePod:
#       type: boolean
#       description: Report every member without a yurthub pod. For OpenYurt up to 1.6.
package rules.node_yurthub

import data.lib.exemption
import data.lib.finding
import data.lib.keys
import data.lib.node
import data.lib.record
import data.lib.request

violation contains found if {
	request.is_audit
	some found in _findings
	not _is_misplaced_control_plane
	not exemption.applies
}

_findings contains finding.new(
	"Node %s reports %s. Read the log of its conversion Job and fix the cause. Then drain the node and delete the Job to try again.",
	[request.name, _failure],
	{"cause": "conversion-failed", "reason": _failure},
)

_findings contains finding.new(
	"Node %s is in the Edge pool %s but is not an edge worker and is not being converted. Drain it, then run yurtgate node convert.",
	[request.name, node.pool],
	{"cause": "not-converted"},
) if {
	_role != "true"
	_side == "edge"
	not node.is_converting(request.new)
	not _failure
}

_findings contains finding.new(
	"Node %s in pool %s has no yurthub pod. Drain it, then run yurtgate node convert.",
	[request.name, node.pool],
	{"cause": "no-yurthub"},
) if {
	_needs_pod
	record.field(node.pool, "yurthubObserved") == true
	_mode == ""
}

_findings contains finding.new(
	concat(" ", [
		"Node %s runs yurthub with --working-mode=%s, but pool %s needs %s.",
		node.reset_advice("Drain it, reset the host and join again with that node type."),
	]),
	[request.name, _mode, node.pool, _side],
	{"cause": "wrong-mode", "mode": _mode, "expected": _side},
) if {
	_mode != ""
	_mode != _side
}

_failure := object.get(condition, "reason", "a failed conversion") if {
	condition := node.conversion(request.new)
	condition.status == "True"
}

_side := {"Edge": "edge", "Cloud": "cloud"}[record.fact(node.pool, "type")]

# It must leave the pool, not be converted or reset. node-role reports it.
_is_misplaced_control_plane if {
	node.is_control_plane
	_side == "edge"
}

_role := object.get(request.new, ["metadata", "labels", keys.edge_worker], null)

# Undefined for a node that the record does not list: nothing is known of its pod.
_mode := object.get(record.member(node.pool, request.new), "yurthub", "")

_needs_pod if input.parameters.requirePod == true

_needs_pod if {
	_role == null
	_side == "cloud"
}
