# METADATA
# title: A node's pool exists
# description: |
#   A node that names a missing pool is an orphan: OpenYurt refuses every update of it, even a cordon.
#
#   At admission this is only a warning. A join that follows its pool's creation usually beats Gatekeeper's cache,
#   and OpenYurt refuses a missing pool itself. The audit and gator deny.
# custom:
#   severity: high
#   needs:
#     state: joining a missing pool
#     onlyWithState: true
#   wayOut: Recreate the pool first. Then keep the node there, or release or move it.
#   causes:
#     - ids: [joins-unknown-pool]
#       wayOut: Check the pool's name. If the pool is new, there is nothing to do.
#     - ids: [orphan]
#       wayOut: >-
#         Create the pool again from its manifest, with the type that it had. The node can then stay, or be moved.
package rules.node_pool_exists

import data.lib.exemption
import data.lib.finding
import data.lib.node
import data.lib.record
import data.lib.request

violation contains finding.new(
	"Node %s joins pool %s, which has no membership record. Check the name; if the pool is new, its record will follow.",
	[request.name, node.pool],
	{"cause": "joins-unknown-pool"},
) if {
	request.is_write
	node.old_pool == ""
	_pool_is_unknown
}

violation contains finding.new(
	"Node %s is in pool %s, which is missing or has no membership record. Recreate the pool first: OpenYurt refuses even to cordon an orphan.",
	[request.name, node.pool],
	{"cause": "orphan"},
) if {
	request.is_audit
	_pool_is_unknown
}

_pool_is_unknown if {
	node.pool != ""
	not record.exists(node.pool)
	not exemption.applies_in(node.pool)
}
