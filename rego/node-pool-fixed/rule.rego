# METADATA
# title: A node stays in its pool
# description: |
#   A Node object belongs to one pool for life. yurthub is started with the pool's name, so a relabelled node is
#   counted in one pool and served as a member of another. OpenYurt refuses a direct change, but not removing the
#   label and setting another, a write through `nodes/status`, or anything while its webhook is down.
#
#   A node leaves by a release, which OpenYurt 1.7 answers by reverting it. The node must be cordoned already and
#   not converting, the same write must carry the annotation `yurtgate.io/released-from: <its pool>`, and the
#   writer must not be a kubelet. The mark then stays for as long as the node is in no pool, and lets it rejoin
#   only that pool. None of this reads the cache, so it has no race.
# custom:
#   severity: critical
#   needs:
#     records: a node that was seen in another pool before
#     refuses: relabel
#   wayOut: >-
#     Keep a node's pool labels as they were. The ways to leave a pool are `yurtgate node move NODE --to POOL` and, on
#     OpenYurt 1.7, `yurtgate node release NODE`.
#   causes:
#     - ids: [moved]
#       wayOut: >-
#         Only a new Node object can be in another pool. `yurtgate node move NODE --to POOL` drains and deletes this
#         one, and prints the commands that reset the host and join again. A control-plane node must never be reset, so
#         leave it as it is, or exempt it.
#     - ids: [seen-elsewhere, mark-disagrees]
#       wayOut: >-
#         If the move was approved, exempt the node from this rule by `node` and `pool`, with a `ticket` and an
#         `approver`. That touches no host, but lets the node leave this pool too. If not,
#         `yurtgate node move NODE --to POOL` drains and deletes the Node, and prints the commands that reset the host
#         and join again. A control-plane node must never be reset, so leave it as it is, or exempt it.
#     - ids: [rejoined-elsewhere]
#       wayOut: >-
#         Let the node rejoin the pool that it left. For another pool it needs a new Node object, which
#         `yurtgate node move NODE --to POOL` arranges. Leave a control-plane node in no pool, or exempt it so that it
#         can join a Cloud pool.
#     - ids: [release-by-kubelet, release-not-cordoned, release-not-marked, mark-by-kubelet]
#       wayOut: >-
#         On OpenYurt 1.7, take it out with `yurtgate node release NODE`, as an administrator. That drains the node and
#         marks it first. Earlier releases let no node leave its pool.
#     - ids: [release-converting]
#       wayOut: Wait for the conversion to end. Then take the node out with `yurtgate node release NODE`.
#     - ids: [mark-changed]
#       wayOut: Leave the annotation as it is until the node has rejoined its pool.
#     - ids: [mark-false]
#       wayOut: Leave the annotation out. `yurtgate node release NODE` sets it when the node leaves.
#     - ids: [host-network-changed]
#       wayOut: Keep the label. It is fixed for the life of the Node object.
#     - ids: [desired-disagrees]
#       wayOut: Remove the legacy label. The node stays in its pool.
#       command: kubectl label node/<name> apps.openyurt.io/desired-nodepool-
package rules.node_pool_fixed

import data.lib.exemption
import data.lib.finding
import data.lib.keys
import data.lib.node
import data.lib.record
import data.lib.registration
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
	concat(" ", [
		"Node %s cannot move from pool %s to %s.",
		node.reset_advice("Drain it, delete the Node, reset the host and join again."),
	]),
	[request.name, node.old_pool, node.pool],
	{"cause": "moved", "from": node.old_pool, "to": node.pool},
) if {
	_moves
}

_refusals contains finding.new(
	concat(" ", ["Node %s cannot leave pool %s:", _release_obstacle.text]),
	[request.name, node.old_pool],
	{"cause": _release_obstacle.cause, "from": node.old_pool},
) if {
	_leaves
}

_refusals contains finding.new(
	concat(" ", [
		"Node %s was released from pool %s and cannot join %s.",
		node.reset_advice("Rejoin its pool, or delete the Node and register it again."),
	]),
	[request.name, _old_mark, node.pool],
	{"cause": "rejoined-elsewhere", "from": _old_mark, "to": node.pool},
) if {
	_was_released
	not node.pool in {"", _old_mark}
}

_refusals contains finding.new(
	"Node %s is in no pool, so its annotation yurtgate.io/released-from must stay. It can go once the node rejoins pool %s.",
	[request.name, _old_mark],
	{"cause": "mark-changed", "from": _old_mark},
) if {
	_was_released
	node.pool == ""
	_mark != _old_mark
}

_refusals contains finding.new(
	"Node %s: a kubelet cannot set yurtgate.io/released-from. Have an administrator release the node.",
	[request.name],
	{"cause": "mark-by-kubelet"},
) if {
	request.by_kubelet
	_sets_mark
	not _leaves
}

_refusals contains finding.new(
	"Node %s cannot be marked as released from %s, a pool that it is not in. Leave yurtgate.io/released-from out, or name its pool.",
	[request.name, _mark],
	{"cause": "mark-false", "mark": _mark},
) if {
	request.is_update
	not request.by_kubelet
	_sets_mark
	_mark != node.old_pool
	not _leaves
}

_refusals contains finding.new(
	concat(" ", [
		"Node %s cannot change or lose its label nodepool.openyurt.io/hostnetwork.",
		node.reset_advice("Keep it, or delete the Node and register it again."),
	]),
	[request.name],
	{"cause": "host-network-changed"},
) if {
	request.old.metadata.labels[keys.host_network] != object.get(request.new, ["metadata", "labels", keys.host_network], null)
}

_refusals contains _disagreement if {
	node.desired_label(request.new) != node.desired_label(request.old)
	not registration.is_repeated
}

_faults contains _disagreement

_faults contains finding.new(
	concat(" ", ["Node %s is in pool %s but was seen in %s before.", _after_a_move]),
	[request.name, node.pool, earlier],
	{"cause": "seen-elsewhere", "from": earlier},
) if {
	earlier := record.member(node.pool, request.new).seenIn
	earlier != ""
}

_faults contains finding.new(
	concat(" ", ["Node %s is in pool %s but was released from %s.", _after_a_move]),
	[request.name, node.pool, _mark],
	{"cause": "mark-disagrees", "from": _mark},
) if {
	not _mark in {"", node.pool}
	node.pool != ""
}

_disagreement := finding.new(
	"Node %s is in pool %s, but its label apps.openyurt.io/desired-nodepool says %s. Remove that label.",
	[request.name, node.pool, desired],
	{"cause": "desired-disagrees", "desired": desired},
) if {
	desired := node.desired_label(request.new)
	not desired in {"", node.pool}
}

_after_a_move := node.reset_advice(concat(" ", [
	"If the move was approved, exempt the node.",
	"If not, drain it, delete the Node, reset the host and register it again.",
]))

_mark := node.release_mark(request.new)

_old_mark := node.release_mark(request.old)

_moves if {
	node.old_pool != ""
	not node.pool in {"", node.old_pool}
}

_leaves if {
	node.old_pool != ""
	node.pool == ""
}

# OpenYurt reverts the node when the pool label goes, whatever the legacy label says.
_leaves if {
	node.pool_label(request.old) != ""
	node.pool_label(request.new) == ""
	not _moves
}

_was_released if {
	_old_mark != ""
	node.old_pool == ""
}

_sets_mark if {
	not _mark in {"", _old_mark}
	not _stays_released
}

_stays_released if {
	_was_released
	node.pool == ""
}

_release_obstacle := {
	"cause": "release-by-kubelet",
	"text": "a kubelet cannot release a node. Have an administrator release it.",
} if {
	request.by_kubelet
} else := {
	"cause": "release-converting",
	"text": "it is being converted. Wait for the conversion to end, then release it.",
} if {
	node.is_converting(request.old)
} else := {
	"cause": "release-not-cordoned",
	"text": "it is not cordoned. Drain it, annotate it yurtgate.io/released-from=<its pool>, then remove the label.",
} if {
	not request.old.spec.unschedulable == true
} else := {
	"cause": "release-not-marked",
	"text": "it is not marked as released. Annotate it yurtgate.io/released-from=<its pool>, then remove the label.",
} if {
	_mark != node.old_pool
}
