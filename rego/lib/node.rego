# METADATA
# description: Facts read off a Node. A pool's name is "" where there is none.
package lib.node

import data.lib.keys
import data.lib.request

default pool_label(_) := ""

pool_label(node) := node.metadata.labels[keys.pool]

default desired_label(_) := ""

desired_label(node) := node.metadata.labels[keys.desired_pool]

default release_mark(_) := ""

release_mark(node) := node.metadata.annotations[keys.released_from]

pool_of(node) := label if {
	label := pool_label(node)
	label != ""
} else := desired_label(node)

# METADATA
# description: The pool that the node under review is in or joins, by the pool label or else the legacy one.
pool := pool_of(request.new)

# METADATA
# description: The pool that it was in before an UPDATE. It is "" in any other review.
old_pool := pool_of(request.old)

conversion(node) := [condition |
	some condition in node.status.conditions
	condition.type == "YurtNodeConversionFailed"
][0]

is_converting(node) if conversion(node).reason == "Converting"

# METADATA
# description: True if it has the label or the taint of a control-plane node.
is_control_plane if {
	some role in ["control-plane", "master"]
	concat("/", ["node-role.kubernetes.io", role]) in _marks
}

_marks contains key if some key, _ in request.new.metadata.labels

_marks contains taint.key if some taint in request.new.spec.taints

# A reset destroys a control-plane node's etcd member, so no message may advise one, nor deleting its Node.
reset_advice(_) := "It is a control-plane node: never delete or reset it. Leave it as it is, or exempt it." if {
	is_control_plane
}

reset_advice(usual) := usual if not is_control_plane
