package rules.node_pool_terminating_test

import data.lib.given_test as given
import data.rules.node_pool_terminating

_causes(request, record) := causes if {
	causes := given.causes(node_pool_terminating.violation) with input as request with data.inventory as given.inventory(record)
}

_terminating := {"pool": {"terminating": true}}

test_every_way_in_is_refused if {
	every request in [
		given.create(given.member("a")),
		given.update(given.node({}), given.member("a")),
		given.update(given.member("b"), given.member("a")),
	] {
		_causes(request, _terminating) == ["joins-terminating-pool"]
		_causes(request, {}) == []
	}
}

test_the_way_out_is_open if {
	_causes(given.update(given.member("a"), given.node({})), _terminating) == []
}

test_a_record_of_another_format_lets_a_node_join if {
	_causes(given.create(given.member("a")), object.union(_terminating, {"format": 2})) == []
}
