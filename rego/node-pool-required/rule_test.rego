package rules.node_pool_required_test

import data.lib.given_test as given
import data.rules.node_pool_required

_causes(request) := causes if {
	causes := given.causes(node_pool_required.violation) with input as request
}

test_empty_labels_name_no_pool if {
	every labels in [null, {}, {"apps.openyurt.io/nodepool": "", "apps.openyurt.io/desired-nodepool": ""}] {
		_causes(given.create(given.node(labels))) == ["registers-without-pool"]
		_causes(given.audit(given.node(labels))) == ["no-pool"]
	}
}

test_a_release_is_not_a_registration if {
	_causes(given.update(given.member("a"), given.node({}))) == []
}

test_a_custom_label_replaces_the_default if {
	custom := {"poolLabel": "site"}
	_causes(given.parameters(given.create(given.node({"site": "a"})), custom)) == []
	_causes(given.parameters(given.create(given.member("a")), custom)) == ["registers-without-pool"]
}
