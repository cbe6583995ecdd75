# METADATA
# description: |
#   A kubelet that restarts sends a CREATE for its Node, and carries on only when it is told that the Node exists.
#   Admission comes before that answer, so the registration of a node that the records know must count as no change.
package lib.registration

import data.lib.node
import data.lib.record
import data.lib.request

# METADATA
# scope: document
# description: True for a CREATE of a Node that the records know already. A rule on registrations should admit it.
is_repeated if {
	request.is_create
	record.lists(node.pool, request.name)
}

# A node that was labelled into its pool registers without the label.
is_repeated if {
	request.is_create
	node.pool == ""
	record.any_lists(request.name)
}
