# METADATA
# title: Every node is in a pool
# description: |
#   A node in no pool gets none of a pool's attributes and none of its workloads, and OpenYurt 1.7 removes yurthub
#   from it. Many clusters keep their control plane outside any pool, so this rule only reports by default.
# custom:
#   severity: low
#   wayOut: Label the node with its pool, or exempt it.
package rules.node_pool_required

import data.lib.exemption
import data.lib.finding
import data.lib.keys
import data.lib.node
import data.lib.request

violation contains finding.new(
	"Node %s registers in no pool. Give it the label %s (yurtadm join --nodepool-name).",
	[request.name, keys.pool],
	{"cause": "registers-without-pool"},
) if {
	request.is_create
	_has_no_pool
}

violation contains finding.new(
	"Node %s is in no pool. Label it %s=%s, or delete the Node.",
	[request.name, keys.pool, _open_pool],
	{"cause": "no-pool"},
) if {
	request.is_audit
	_has_no_pool
}

_has_no_pool if {
	node.pool == ""
	not exemption.applies
}

# A released node can rejoin only the pool that it left.
default _open_pool := "<pool>"

_open_pool := mark if {
	mark := node.release_mark(request.new)
	mark != ""
}
