# METADATA
# title: No node joins a pool that is being deleted
# description: |
#   A node that joins a terminating pool holds the deletion up, or loses its pool a moment later. A join that beats
#   the cache is caught by the finalizer, which keeps the pool for as long as it has nodes.
# custom:
#   severity: high
#   wayOut: Join another pool, or wait until this one is gone and create it again.
package rules.node_pool_terminating

import data.lib.exemption
import data.lib.finding
import data.lib.node
import data.lib.record
import data.lib.request

violation contains finding.new(
	"Node %s cannot join pool %s, which is being deleted. Join another pool, or wait until it is gone and create it again.",
	[request.name, node.pool],
	{"cause": "joins-terminating-pool"},
) if {
	request.is_write
	node.pool != node.old_pool
	record.fact(node.pool, "terminating") == true
	not exemption.applies_in(node.pool)
}
