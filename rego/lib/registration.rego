# METADATA
# description: |
#   A kubelet that restarts sends a CREATE for its Node, and carries on only when it is told that the Node exists.
#   Admission comes before that answer, so the registration of a node that the records know must count as no change.
#   That cannot help a node that was never in a pool, or a member of a pool that is too large for its record to list: exempt
#   those if a rule refuses them. A released node whose kubelet names an empty, Terminating pool waits until that has gone.
package lib.registration

import data.lib.node
import data.lib.record
import data.lib.request

# METADATA
# scope: document
# description: True for a CREATE of a Node that the records know already. A rule on registrations should admit it.
is_repeated if {
	_may_be_repeated
	record.lists(node.pool, request.name)
}

# A node that was labelled into its pool registers without the label.
is_repeated if {
	_may_be_repeated
	node.pool == ""
	record.any_lists(request.name)
}

# METADATA
# scope: document
# description: >-
#   How many nodes the pool gains before this one joins. It is 0, except in the dry run by which `yurtgate node move` tries
#   a join. There it counts the nodes ahead of this one, less its own old Node if that is in the pool.
default ahead := 0

ahead := to_number(_trial_mark)

_may_be_repeated if {
	request.is_create
	not _trial_mark
}

# A dry run stores nothing, so a mark that someone forges gains nothing.
_trial_mark := request.new.metadata.annotations["yurtgate.io/trial-join"] if input.review.dryRun
