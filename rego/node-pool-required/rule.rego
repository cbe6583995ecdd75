# METADATA
# title: Every node is in a pool
# description: |
#   A node in no pool gets none of a pool's attributes and none of its workloads, and OpenYurt 1.7 removes yurthub
#   from it. The rule only reports by default, and leaves control-plane nodes alone.
#
#   Before you set it to `deny`, exempt the nodes that may stay outside any pool, and the control plane too. No record
#   lists a node that was never in a pool, so its kubelet's restart looks like a first registration and is refused;
#   before Kubernetes 1.32 that kubelet then posts no status. A kubelet never registers with the control-plane label.
# custom:
#   severity: low
#   wayOut: Give the node a pool, or exempt it.
#   causes:
#     - ids: [registers-without-pool]
#       wayOut: Join with `yurtadm join --nodepool-name`, or exempt the node.
#     - ids: [no-pool]
#       wayOut: >-
#         Exempt it, or put it in a pool: run `kubectl drain` first, because a conversion can restart every container,
#         then `yurtgate node convert NODE --pool POOL`, and uncordon it. A released node can rejoin only the pool that
#         it left.
package rules.node_pool_required

import data.lib.exemption
import data.lib.finding
import data.lib.keys
import data.lib.node
import data.lib.registration
import data.lib.request

violation contains finding.new(
	"Node %s registers in no pool. Give it the label %s (yurtadm join --nodepool-name).",
	[request.name, keys.pool],
	{"cause": "registers-without-pool"},
) if {
	request.is_create
	_has_no_pool
	not registration.is_repeated
}

violation contains finding.new(
	"Node %s is in no pool. Label it %s=%s once it is drained, or exempt it.",
	[request.name, keys.pool, _open_pool],
	{"cause": "no-pool"},
) if {
	request.is_audit
	_has_no_pool
}

_has_no_pool if {
	node.pool == ""
	not node.is_control_plane
	not exemption.applies
}

# A released node can rejoin only the pool that it left.
default _open_pool := "<pool>"

_open_pool := mark if {
	mark := node.release_mark(request.new)
	mark != ""
}
