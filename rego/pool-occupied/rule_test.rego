package rules.pool_occupied_test

import data.lib.given_test as given
import data.rules.pool_occupied

_causes(request, record) := causes if {
	causes := given.causes(pool_occupied.violation) with input as request with data.inventory as given.inventory(record)
}

_deletion := given.delete(given.pool("v1beta2", {}))

test_only_a_trusted_empty_record_admits_a_deletion if {
	_causes(_deletion, {}) == []
	_causes(_deletion, {"count": 1}) == ["occupied"]
	_causes(_deletion, {"guarded": false}) == ["not-guarded"]
	_causes(_deletion, {"pool": {"uid": "earlier"}}) == ["stale-record"]
	every damage in [{"format": 2}, {"count": -1}, {"count": null}] {
		_causes(_deletion, damage) == ["no-record"]
	}
}

test_nodes_are_named_before_a_missing_finalizer if {
	_causes(_deletion, {"count": 1, "guarded": false}) == ["occupied"]
}

test_a_count_without_names_still_refuses if {
	some violation in pool_occupied.violation with input as _deletion
		with data.inventory as given.inventory({"count": 40000, "countOnly": true})
	violation.msg == "NodePool a cannot be deleted: it has 40000 nodes. Move or release its nodes first."
}
