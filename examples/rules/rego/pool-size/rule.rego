# METADATA
# title: A pool has at most so many nodes
# description: |
#   A site's uplink and its leader yurthub serve only so many nodes.
#
#   The count comes from the pool's record, which lags by a moment, so nodes that join together can pass the limit.
#   The audit then reports the pool.
# custom:
#   severity: medium
#   wayOut: Join another pool, or raise the constraint's `maxNodes`.
#   parameters:
#     maxNodes:
#       type: integer
#       minimum: 1
#       description: The most nodes that a pool may have.
#   required: [maxNodes]
package rules.pool_size

import data.lib.exemption
import data.lib.finding
import data.lib.node
import data.lib.record
import data.lib.registration
import data.lib.request

violation contains finding.new(
	"Node %s cannot join pool %s, which has reached its limit of %s. Join another pool.",
	[request.name, node.pool, input.parameters.maxNodes],
	{"cause": "pool-full"},
) if {
	request.is_write
	node.pool != node.old_pool
	record.field(node.pool, "count") >= input.parameters.maxNodes
	not registration.is_repeated
	not exemption.applies_in(node.pool)
}

violation contains finding.new(
	"NodePool %s has %s nodes, and the limit is %s. Move some to another pool, or exempt it.",
	[request.name, members, input.parameters.maxNodes],
	{"cause": "too-many-nodes"},
) if {
	request.is_audit
	request.new.kind == "NodePool"
	members := record.field(request.name, "count")
	members > input.parameters.maxNodes
	not exemption.applies
}
