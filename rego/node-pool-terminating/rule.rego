# METADATA
# title: No node joins a pool that is being deleted
# description: |
#   A node that joins a terminating pool holds the deletion up, or loses its pool a moment later. A join that beats
#   the cache is caught by the finalizer, which keeps the pool for as long as it has nodes.
#
#   The refusal lapses when the controller stops renewing it, since the pool may have been created again by then. A
#   kubelet that restarts can register the Node that it already has.
# custom:
#   severity: high
#   admissionOnly: true
#   needs:
#     state: joining a terminating pool
#     onlyWithState: true
#   wayOut: Join another pool, or wait until this one is gone and create it again.
#   causes:
#     - ids: [joins-terminating-pool]
#       wayOut: Join another pool, or wait until this one is gone and create it again.
package rules.node_pool_terminating

import data.lib.exemption
import data.lib.finding
import data.lib.node
import data.lib.record
import data.lib.registration
import data.lib.request

violation contains finding.new(
	"Node %s cannot join pool %s, which is being deleted. Join another pool, or wait until it is gone and create it again.",
	[request.name, node.pool],
	{"cause": "joins-terminating-pool"},
) if {
	request.is_write
	node.pool != node.old_pool
	record.fact(node.pool, "terminating") == true
	not _has_lapsed
	not _is_restart
	not exemption.applies_in(node.pool)
}

_has_lapsed if time.now_ns() >= time.parse_rfc3339_ns(record.field(node.pool, "closed").until)

# An empty pool is about to go, and must not be joined by a released node that was deleted a moment ago.
_is_restart if {
	registration.is_repeated
	record.field(node.pool, "count") > 0
}
