# METADATA
# title: A node joins only the pool that its name belongs to
# description: |
#   A kubelet chooses its own pool by the label that it registers with, and then gets that pool's workloads and their
#   Secrets. This rule ties each name to one pool, and each bootstrap token to the names of its pool.
#
#   The first pattern that matches a whole name gives its pool, and a name that fits none joins no pool. Members that
#   are there already are reported by the audit and otherwise left alone, and their kubelets can restart.
#
#   The rule also judges a CertificateSigningRequest for `system:node:NAME`, whatever its signer, because yurt-manager
#   approves yurthub's kind of request for any name. A node may ask only for its own name. A bootstrap token in the group
#   `system:bootstrappers:pool:POOL` may ask only for that pool's names, and a token with no such group for no pool's name.
#   A dot in a pool's name is a colon in the group. `yurtgate node move` prints the command that makes such a token.
#
#   There are things that the rule cannot do:
#
#   - While Gatekeeper is down, a node can register in any pool and get any certificate. The audit then finds the node.
#     It finds the request for a certificate only until Kubernetes deletes that, an hour after its approval.
#   - It takes back no certificate. One that was issued earlier stays valid until it expires.
#   - It does not limit other users, such as administrators and service accounts, that may ask for certificates.
#   - A pool's token can get the name of another node of the same pool.
#   - A token of no pool can get any name that fits no pattern. That may be a control-plane node's, or that of a member
#     from before the rule, with its pool's Secrets. Give every member's name a pattern, and every token a pool's group.
#
#   In an exemption, `pool` is the pool that is joined. For a token's request, `node` is the name that it asks for, and
#   `pool` is that name's pool, or the token's if the name has none.
# custom:
#   severity: high
#   wayOut: Join the pool that the node's name belongs to, or give the host a name of the pool that it is meant for.
#   parameters:
#     names:
#       type: array
#       minItems: 1
#       maxItems: 500
#       description: Which names belong to which pool, in at most 500 entries. The first that matches counts.
#       items:
#         type: object
#         required: [pattern, pool]
#         properties:
#           pattern:
#             type: string
#             format: regex
#             description: A regular expression of RE2, in at most 256 characters, that matches a node's whole name.
#           pool:
#             type: string
#             minLength: 1
#             description: The pool of those names. `$1` or `${1}` stands for the pattern's first group.
#   required: [names]
#   causes:
#     - ids: [joins-wrong-pool, joins-without-a-pools-name]
#       wayOut: >-
#         Join the pool that the node's name belongs to, or give the host a name of the pool that it is meant for. A new
#         name takes a reset, so for a control-plane node add its name to the constraint's `names` instead.
#     - ids: [in-wrong-pool, without-a-pools-name]
#       wayOut: >-
#         If the node is where it should be, add its name to the constraint's `names`, or exempt it. If not, it has had
#         that pool's Secrets: find out whose host it is before you move it.
#     - ids: [asks-for-another-node]
#       wayOut: >-
#         Join the host with a bootstrap token. If the request was not yours, that node's credentials are being misused.
#     - ids: [token-of-another-pool, token-for-no-pools-name]
#       wayOut: Use a token in the group of the pool that the name belongs to. `kubeadm token create --groups` makes one.
#     - ids: [unreadable-request]
#       wayOut: Send a plain PKCS#10 request in PEM.
#     - ids: [bad-names]
#       wayOut: Correct the constraint's `names`. Until then no node joins a pool.
package rules.node_identity

import data.lib.exemption
import data.lib.finding
import data.lib.node
import data.lib.pattern
import data.lib.registration
import data.lib.request

violation contains _misplacement if {
	input.review.kind.kind == "Node"
	node.pool != node.old_pool
	not request.is_delete
	not node.pool in {"", _pool_of(request.name)}
	not registration.is_repeated
	not exemption.applies_in(node.pool)
}

# A request's spec cannot change, so only its creation can make anything worse.
violation contains _misuse if {
	input.review.kind.kind == "CertificateSigningRequest"
	not request.is_update
	not request.is_delete
}

_misplacement := _bad_names if {
	not _names_are_valid
} else := _misplaced_member if {
	request.is_audit
} else := _misplaced_join

_misplaced_member := finding.new(
	"Node %s is in pool %s, but its name belongs to no pool. If it is meant to be there, add its name to the constraint.",
	[request.name, node.pool],
	{"cause": "without-a-pools-name"},
) if {
	_pool_of(request.name) == ""
} else := finding.new(
	concat(" ", [
		"Node %s is in pool %s, but its name belongs to pool %s.",
		node.reset_advice("Find out whose host it is, then move or exempt it."),
	]),
	[request.name, node.pool, _pool_of(request.name)],
	{"cause": "in-wrong-pool"},
)

_misplaced_join := finding.new(
	concat(" ", [
		"Node %s cannot join pool %s, since its name belongs to no pool.",
		node.reset_advice("Give the host a name of that pool."),
	]),
	[request.name, node.pool],
	{"cause": "joins-without-a-pools-name"},
) if {
	_pool_of(request.name) == ""
} else := finding.new(
	concat(" ", [
		"Node %s cannot join pool %s, since its name belongs to pool %s.",
		node.reset_advice("Join that pool, or give the host another name."),
	]),
	[request.name, node.pool, _pool_of(request.name)],
	{"cause": "joins-wrong-pool"},
)

_misuse := finding.new(
	"CertificateSigningRequest %s of %s cannot be read, so it may be for any node. Send a plain PKCS#10 request in PEM.",
	[request.name, _requester.username],
	{"cause": "unreadable-request"},
) if {
	true in {_by_node, _by_token}
	not _common_name
	not exemption.applies_to("", "")
}

_misuse := finding.new(
	"%s may not ask for a certificate of node %s. A node asks only for its own; join another host with a bootstrap token.",
	[_requester.username, _asked_name],
	{"cause": "asks-for-another-node"},
) if {
	_by_node
	_common_name != _requester.username
	not exemption.applies_to("", "")
}

_misuse := _token_misuse if {
	_by_token
	not _by_node
	not _token_is_exempt
}

_token_misuse := _bad_names if {
	_asked_name
	not _names_are_valid
} else := finding.new(
	"%s may not ask for a certificate of node %s, whose name belongs to pool %s. Use a token in the group %s.",
	[_requester.username, _asked_name, _asked_pool, concat("", [_group_prefix, replace(_asked_pool, ".", ":")])],
	{"cause": "token-of-another-pool"},
) if {
	_asked_pool != ""
	not _asked_pool in _token_pools
} else := finding.new(
	"%s is a token of pool %s, and may not ask for a certificate of node %s, whose name belongs to no pool. Give the host a name of that pool.",
	[_requester.username, min(_token_pools), _asked_name],
	{"cause": "token-for-no-pools-name"},
) if {
	_asked_pool == ""
	count(_token_pools) > 0
}

_token_is_exempt if exemption.applies_to(_asked_name, _asked_pool)

# An exempt pool's token must not get the names of other pools.
_token_is_exempt if {
	_asked_pool == ""
	some pool in _token_pools
	exemption.applies_to(_asked_name, pool)
}

# The API server refuses such a constraint. gator does not, and must not take it for one that admits.
_bad_names := finding.new(
	"The constraint's names are missing or hold a bad pattern, so %s cannot be judged. Correct spec.parameters.names.",
	[request.name],
	{"cause": "bad-names"},
)

_names_are_valid if {
	count(input.parameters.names) > 0
	every entry in input.parameters.names {
		pattern.is_valid(entry.pattern)
		is_string(entry.pool)
	}
}

default _pool_of(_) := ""

_pool_of(name) := pools[0] if {
	_names_are_valid
	pools := [pattern.expand(entry.pattern, name, entry.pool) |
		some entry in input.parameters.names
		pattern.fits(entry.pattern, name)
	]
}

_common_name := crypto.x509.parse_certificate_request(request.new.spec.request).Subject.CommonName

_asked_name := trim_prefix(_common_name, _node_prefix) if startswith(_common_name, _node_prefix)

_asked_pool := _pool_of(_asked_name)

# The API server notes the requester in the spec, which is all that an audit has.
_requester := object.union({"username": "", "groups": []}, request.new.spec) if {
	request.is_audit
} else := object.union({"username": "", "groups": []}, input.review.userInfo)

default _by_node := false

_by_node if startswith(_requester.username, _node_prefix)

_by_node if "system:nodes" in _requester.groups

default _by_token := false

_by_token if startswith(_requester.username, "system:bootstrap:")

_by_token if strings.any_prefix_match(_requester.groups, "system:bootstrappers")

_token_pools contains replace(trim_prefix(group, _group_prefix), ":", ".") if {
	some group in _requester.groups
	startswith(group, _group_prefix)
}

_node_prefix := "system:node:"

_group_prefix := "system:bootstrappers:pool:"
