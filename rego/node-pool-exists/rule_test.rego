package rules.node_pool_exists_test

import data.lib.given_test as given
import data.rules.node_pool_exists

_causes(request, record) := causes if {
	causes := given.causes(node_pool_exists.violation) with input as request with data.inventory as given.inventory(record)
}

test_only_a_join_is_warned_of if {
	_causes(given.create(given.member("b")), {}) == ["joins-unknown-pool"]
	_causes(given.update(given.node({}), given.member("b")), {}) == ["joins-unknown-pool"]
	_causes(given.update(given.member("b"), given.member("b")), {}) == []
}

test_an_empty_inventory_is_not_a_clean_one if {
	given.causes(node_pool_exists.violation) == ["orphan"] with input as given.audit(given.member("a"))
}

test_a_record_of_another_format_is_missing if {
	_causes(given.audit(given.member("a")), {}) == []
	_causes(given.audit(given.member("a")), {"format": 0}) == ["orphan"]
}
