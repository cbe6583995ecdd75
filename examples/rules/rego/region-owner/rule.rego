# METADATA
# title: A region's contractor changes only that region's pools
# description: |
#   RBAC cannot grant rights by label, so a group that may edit one pool may edit them all. This rule holds each listed
#   group to the pools that have its region's label, and to their nodes. It limits nobody else.
#
#   A pool is judged as it is and as it would become, so a contractor can neither take one over nor give one away. A node's
#   region is that of its pool, which the pool's record tells. A contractor may put a node that is in no pool into one of its own.
#
#   A pool's deletion reaches Gatekeeper only in a deny install. A Node's deletion and most writes of its status never
#   do, so do not grant those rights to a contractor.
# custom:
#   severity: high
#   admissionOnly: true
#   wayOut: Ask the owner of that region to make the change.
#   parameters:
#     regionLabel:
#       type: string
#       description: The label of a pool that names its region.
#     contractors:
#       type: array
#       description: The groups to limit. A user in several of them has all their regions.
#       items:
#         type: object
#         required: [group, region]
#         properties:
#           group: {type: string, description: The contractor's group.}
#           region: {type: string, minLength: 1, description: The region that it looks after.}
#   required: [regionLabel, contractors]
package rules.region_owner

import data.lib.exemption
import data.lib.finding
import data.lib.node
import data.lib.record
import data.lib.request

violation contains finding.new(
	"NodePool %s is outside your regions (%s), or would be after this. Keep its label %s at one of them, or ask its owner.",
	[request.name, concat(", ", _own_regions), input.parameters.regionLabel],
	{"cause": "foreign-pool"},
) if {
	request.new.kind == "NodePool"
	count(_own_regions) > 0
	some subject in ({request.new, request.old} - {{}})
	not _is_own(object.get(subject.metadata, "labels", {}))
	not exemption.applies
}

violation contains finding.new(
	"Node %s is in no pool of your regions (%s), or would leave them. Ask the owner of its region.",
	[request.name, concat(", ", _own_regions)],
	{"cause": "foreign-node"},
) if {
	request.new.kind == "Node"
	count(_own_regions) > 0
	not _node_is_own
	not exemption.applies
}

_own_regions contains contractor.region if {
	some contractor in input.parameters.contractors
	contractor.group in input.review.userInfo.groups
}

_is_own(labels) if labels[input.parameters.regionLabel] in _own_regions

# A pool without a record has no known region, so it is nobody's.
_node_is_own if {
	pools := {node.pool, node.old_pool} - {""}
	count(pools) > 0
	every pool in pools {
		_is_own(record.fact(pool, "labels"))
	}
}
