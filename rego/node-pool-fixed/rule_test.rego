package rules.node_pool_fixed_test

import data.lib.given_test as given
import data.rules.node_pool_fixed

_causes(request, record) := causes if {
	causes := given.causes(node_pool_fixed.violation) with input as request with data.inventory as given.inventory(record)
}

_cordoned(node) := object.union(node, {"spec": {"unschedulable": true}})

# Every way to say "pool a", "pool b" or "no pool" with the two labels and the mark.
_states contains _cordoned(given.annotated(given.node(labels), {"yurtgate.io/released-from": mark})) if {
	some pool in ["", "a", "b"]
	some desired in ["", "a", "b"]
	some mark in ["", "a", "b"]
	labels := {"apps.openyurt.io/nodepool": pool, "apps.openyurt.io/desired-nodepool": desired}
}

# The pool that a node is in, else the one that it may rejoin.
_home(node) := array.concat(
	[name |
		some name in [
			node.metadata.labels["apps.openyurt.io/nodepool"],
			node.metadata.labels["apps.openyurt.io/desired-nodepool"],
			node.metadata.annotations["yurtgate.io/released-from"],
		]
		name != ""
	],
	[""],
)[0]

# By induction, no sequence of admitted updates takes a node from one pool to another.
test_no_admitted_update_changes_a_nodes_home if {
	admitted := {[_home(old), _home(new)] |
		some old in _states
		some new in _states
		_causes(given.update(old, new), {}) == []
	}
	admitted == {["", ""], ["", "a"], ["", "b"], ["a", "a"], ["b", "b"]}
}

test_an_unchanged_node_is_always_admitted if {
	every node in _states {
		_causes(given.by(given.update(node, node), given.kubelet), {"members": {"n1": {"seenIn": "b"}}}) == []
	}
}

test_a_kubelet_is_known_by_its_group_too if {
	released := given.annotated(given.node({}), {"yurtgate.io/released-from": "a"})
	request := given.by(given.update(_cordoned(given.member("a")), released), {"username": "hub", "groups": ["system:nodes"]})
	_causes(request, {}) == ["release-by-kubelet"]
}

test_a_move_is_found_only_for_the_same_object if {
	_causes(given.audit(given.member("a")), {"members": {"n1": {"uid": "uid-n1", "seenIn": "b"}}}) == ["seen-elsewhere"]
	_causes(given.audit(given.member("a")), {"members": {"n1": {"uid": "earlier", "seenIn": "b"}}}) == []
}
