# METADATA
# title: A pool keeps the team's own standards
# description: |
#   A team's conventions for its pools, as parameters: their names, their labels, which may use the host's network, and
#   how many nodes each may have. A standard whose parameter is left out is not checked.
#
#   Only a request that brings a new breach is refused. A pool that breaks a standard can still be edited, repaired and
#   deleted, and the kubelets of a pool that is over its limit can restart.
#
#   The number of nodes comes from the pool's record, which lags by a moment, so nodes that join together can pass the
#   limit. The audit then reports the pool.
# custom:
#   severity: medium
#   needs:
#     members: the number of a pool's nodes, if maxNodes is set
#     state: joining a full pool, if maxNodes is set
#   wayOut: Bring the pool in line with the constraint's parameters, or exempt it.
#   parameters:
#     namePattern:
#       type: string
#       format: regex
#       description: A regular expression of RE2 that must match a pool's whole name.
#     requiredLabels:
#       type: array
#       maxItems: 100
#       description: The labels that a pool must have in its own `metadata`, at most 100.
#       items:
#         type: object
#         required: [key]
#         properties:
#           key: {type: string, minLength: 1, description: The label's key.}
#           pattern:
#             type: string
#             format: regex
#             description: A regular expression that must match its whole value. Without one, any value will do.
#     hostNetworkPools:
#       type: array
#       items: {type: string}
#       description: The names of the only pools that may have `hostNetwork`. An empty list allows none.
#     maxNodes:
#       type: integer
#       minimum: 1
#       description: The most nodes that a pool may have.
#   causes:
#     - ids: [bad-name]
#       wayOut: Choose a name that fits. A pool cannot be renamed, so exempt one that has nodes.
#     - ids: [missing-label, bad-label]
#       wayOut: Set the label in the pool's `metadata.labels`. A YurtAppSet that selects pools by that label will follow it.
#     - ids: [host-network]
#       wayOut: Add the pool to `hostNetworkPools`, or create it without `hostNetwork`, which cannot change later.
#     - ids: [pool-full]
#       wayOut: Join another pool, or raise `maxNodes`.
#     - ids: [too-many-nodes]
#       wayOut: Raise `maxNodes` or exempt the pool, or move some of its nodes to another.
package rules.pool_standards

import data.lib.exemption
import data.lib.finding
import data.lib.node
import data.lib.pattern
import data.lib.pool
import data.lib.record
import data.lib.registration
import data.lib.request

violation contains found if {
	input.review.kind.kind == "NodePool"
	not request.is_delete
	some found in (_breaches(request.new) - _breaches(request.old))
	not exemption.applies
}

violation contains finding.new(
	"NodePool %s has %s nodes, and the limit is %s. Raise maxNodes or exempt the pool, or move some nodes to another.",
	[request.name, members, input.parameters.maxNodes],
	{"cause": "too-many-nodes"},
) if {
	input.review.kind.kind == "NodePool"
	request.is_audit
	members := record.field(request.name, "count")
	members > input.parameters.maxNodes
	not exemption.applies
}

violation contains finding.new(
	"Node %s cannot join pool %s, which has reached its limit of %s nodes. Join another pool, or raise maxNodes.",
	[request.name, node.pool, input.parameters.maxNodes],
	{"cause": "pool-full"},
) if {
	input.review.kind.kind == "Node"
	node.pool != node.old_pool
	request.is_write
	record.field(node.pool, "count") + registration.ahead >= input.parameters.maxNodes
	not registration.is_repeated
	not exemption.applies_in(node.pool)
}

# A pattern that does not compile fits nothing, so it lets no breach pass.
_breaches(subject) := union({_name_breaches(subject), _missing_labels(subject), _bad_labels(subject), _network_breaches(subject)})

_name_breaches(subject) := {finding.new(
	"NodePool %s has a name that does not fit %s. Choose one that does, or exempt the pool.",
	[subject.metadata.name, wanted],
	{"cause": "bad-name"},
) |
	wanted := input.parameters.namePattern
	not _fits(wanted, subject.metadata.name)
}

_missing_labels(subject) := {finding.new(
	"NodePool %s lacks the label %s. Set it in metadata.labels.",
	[subject.metadata.name, label.key],
	{"cause": "missing-label", "key": label.key},
) |
	some label in input.parameters.requiredLabels
	not subject.metadata.labels[label.key]
}

_bad_labels(subject) := {finding.new(
	`NodePool %s has the label %s="%s", which does not fit %s. Set a value that does.`,
	[subject.metadata.name, label.key, value, wanted],
	{"cause": "bad-label", "key": label.key},
) |
	some label in input.parameters.requiredLabels
	wanted := label.pattern
	value := subject.metadata.labels[label.key]
	not _fits(wanted, value)
}

_network_breaches(subject) := {finding.new(
	"NodePool %s has hostNetwork, and is not among the constraint's hostNetworkPools. Add it there, or create the pool without.",
	[subject.metadata.name],
	{"cause": "host-network"},
) |
	allowed := input.parameters.hostNetworkPools
	pool.host_network(subject)
	not subject.metadata.name in allowed
}

_fits(wanted, text) if {
	pattern.is_valid(wanted)
	pattern.fits(wanted, text)
}
