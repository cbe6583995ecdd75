package rules.node_role_test

import data.lib.given_test as given
import data.rules.node_role

_causes(request, record) := causes if {
	causes := given.causes(node_role.violation) with input as request with data.inventory as given.inventory(record)
}

_role(value) := given.node({"apps.openyurt.io/nodepool": "a", "openyurt.io/is-edge-worker": value})

_cloud := {"pool": {"type": "Cloud"}}

test_a_repair_is_admitted if {
	_causes(given.update(_role("true"), _role("false")), _cloud) == []
	_causes(given.update(_role("yes"), given.member("a")), _cloud) == []
}

test_one_bad_value_cannot_become_another if {
	_causes(given.update(_role("yes"), _role("no")), {}) == ["bad-value"]
}

test_no_writers_leaves_only_the_node if {
	request := given.parameters(given.update(_role("true"), _role("false")), {"writers": []})
	_causes(given.by(request, {"username": "ops"}), {}) == ["not-a-writer"]
	_causes(given.by(request, given.kubelet), {}) == []
}

test_writers_do_not_limit_registration if {
	_causes(given.parameters(given.create(_role("true")), {"writers": []}), {}) == []
}
