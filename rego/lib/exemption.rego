# METADATA
# description: Gives a rule the parameter `exemptions`.
# custom:
#   parameters:
#     exemptions:
#       type: array
#       description: >-
#         Exceptions to the rule. An entry applies when all its selectors match, until it expires.
#         In `pool` and `node`, `*` stands for any text.
#       items:
#         type: object
#         required: [reason]
#         anyOf: [{required: [pool]}, {required: [node]}, {required: [user]}, {required: [group]}]
#         properties:
#           pool: {type: string, minLength: 1}
#           node: {type: string, minLength: 1}
#           user: {type: string, minLength: 1}
#           group: {type: string, minLength: 1}
#           reason: {type: string, pattern: '\S'}
#           ticket: {type: string}
#           approver: {type: string}
#           expires:
#             type: string
#             format: date-time
#             pattern: '^\d{4}-\d\d-\d\d[Tt]\d\d:\d\d:\d\d(\.\d+)?([Zz]|[+-]\d\d:\d\d)$'
package lib.exemption

import data.lib.node
import data.lib.request

# METADATA
# description: >-
#   True if an entry of the constraint's `exemptions` covers this request. For a node, `pool` means the pool that it
#   is in, not one that it is headed for.
applies if applies_in(_own_pool)

# METADATA
# description: The same, with `pool` in an entry compared to the given name.
applies_in(pool) if applies_to(_own_node, pool)

# METADATA
# description: The same, with `node` compared to the given name too. An empty name fits no entry.
applies_to(node_name, pool) if {
	some entry in input.parameters.exemptions
	trim_space(entry.reason) != ""
	selectors := object.filter(entry, {"pool", "node", "user", "group"})
	count(selectors) > 0
	every selector, value in selectors {
		value != ""
		_selects(selector, value, {"node": node_name, "pool": pool})
	}
	_in_force(entry)
}

_own_pool := request.name if {
	input.review.kind.kind == "NodePool"
} else := "" if {
	input.review.kind.kind != "Node"
} else := node.old_pool if {
	node.old_pool != ""
} else := node.release_mark(request.old) if {
	node.release_mark(request.old) != ""
} else := node.pool

default _own_node := ""

_own_node := request.name if input.review.kind.kind == "Node"

_selects(selector, value, names) if _fits_any(value, {names[selector]})

_selects("user", value, _) if value == input.review.userInfo.username

_selects("group", value, _) if value in input.review.userInfo.groups

# The command line asks this too, to find the entries that name nothing.
_fits_any(pattern, names) if pattern in names

# glob.match would give other signs a meaning, and lets a*a match a. What is in no pool has no name to fit.
_fits_any(pattern, names) if {
	contains(pattern, "*")
	quoted := regex.replace(pattern, `[[:punct:]]`, `\$0`)
	expression := concat("", ["^", replace(quoted, `\*`, ".*"), "$"])
	some name in names
	name != ""
	regex.match(expression, name)
}

_in_force(entry) if not "expires" in object.keys(entry)

_in_force(entry) if time.now_ns() < time.parse_rfc3339_ns(upper(entry.expires))

# Nanoseconds since 1970 overflow in 2262, and people write 9999 for "never".
_in_force(entry) if to_number(substring(entry.expires, 0, 4)) >= 2262
