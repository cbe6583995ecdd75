# METADATA
# title: Only those who are named put a node in a pool
# description: |
#   A kubelet chooses its own pool by the label that it registers with, and then gets that pool's workloads and their
#   secrets. This rule names who may put a node in a pool. Pools that it does not list are open to all.
#
#   A kubelet's user is `system:node:NAME`, so the rule is as strong as your control over which names get a certificate.
#   yurtgate's rule node-identity gives you that control.
# custom:
#   severity: high
#   admissionOnly: true
#   wayOut: Join the node's own pool, or add its user to the constraint.
#   parameters:
#     pools:
#       type: array
#       description: The pools to guard.
#       items:
#         type: object
#         required: [name]
#         properties:
#           name: {type: string, description: The pool's name.}
#           users: {type: array, items: {type: string}, description: "Who may put a node there. `*` stands for any text."}
#           groups: {type: array, items: {type: string}, description: The groups whose members may.}
#   required: [pools]
package rules.pool_registrants

import data.lib.exemption
import data.lib.finding
import data.lib.node
import data.lib.registration
import data.lib.request

violation contains finding.new(
	"Node %s cannot join pool %s, since %s may not put nodes there. Join the node's own pool, or ask the policy team.",
	[request.name, node.pool, input.review.userInfo.username],
	{"cause": "not-a-registrant"},
) if {
	request.is_write
	node.pool != node.old_pool
	count(_entries) > 0
	not _is_named
	not registration.is_repeated
	not exemption.applies_in(node.pool)
}

_entries contains entry if {
	some entry in input.parameters.pools
	entry.name == node.pool
}

_is_named if {
	some entry in _entries
	some pattern in entry.users
	glob.match(pattern, null, input.review.userInfo.username)
}

_is_named if {
	some entry in _entries
	some group in entry.groups
	group in input.review.userInfo.groups
}
