package lib.exemption_test

import data.lib.exemption
import data.lib.given_test as given

_relabel := given.by(given.update(given.member("a"), given.member("b")), {"username": "ops", "groups": ["platform"]})

_exempts(request, entry) if {
	exemption.applies with input as given.parameters(request, {"exemptions": [entry]})
		with time.now_ns as time.parse_rfc3339_ns("2026-06-01T12:00:00Z")
}

test_applies_when_every_selector_matches if {
	every selectors in [{"pool": "a"}, {"node": "n1"}, {"user": "ops"}, {"group": "platform", "pool": "a"}] {
		_exempts(_relabel, object.union(selectors, {"reason": "r"}))
	}
}

test_one_other_selector_is_enough_to_miss if {
	every other in [{"pool": "b"}, {"user": "dev"}, {"group": "ops"}, {"pool": ""}] {
		not _exempts(_relabel, object.union(other, {"node": "n1", "reason": "r"}))
	}
}

test_needs_a_reason_and_a_selector if {
	every entry in [{"node": "n1"}, {"node": "n1", "reason": " "}, {"reason": "r"}] {
		not _exempts(_relabel, entry)
	}
}

test_holds_until_it_expires if {
	every expires in ["2026-06-01T12:00:01Z", "2026-06-01t11:00:01-01:00", "9999-12-31T23:59:59Z"] {
		_exempts(_relabel, {"node": "n1", "reason": "r", "expires": expires})
	}
	every expires in ["2026-06-01T12:00:00Z", "2026-06-01T13:00:00+02:00", "0001-01-01T00:00:00Z", "soon", ""] {
		not _exempts(_relabel, {"node": "n1", "reason": "r", "expires": expires})
	}
}

test_a_user_exempts_nothing_from_the_audit if {
	not _exempts(given.audit(given.member("a")), {"user": "ops", "reason": "r"})
}

test_a_released_node_answers_to_the_pool_it_left if {
	released := given.annotated(given.node({}), {"yurtgate.io/released-from": "a"})
	_exempts(given.update(released, given.member("b")), {"pool": "a", "reason": "r"})
	not _exempts(given.update(released, given.member("b")), {"pool": "b", "reason": "r"})
}

test_a_star_stands_for_any_text if {
	every pattern in ["*", "store.*", "*-1", "s*.*-*", "store.lyon-1*", "**"] {
		_exempts(given.audit(given.member("store.lyon-1")), {"pool": pattern, "reason": "r"})
	}
	_exempts(_relabel, {"node": "n*", "reason": "r"})
}

test_no_other_sign_is_special if {
	every pattern in ["store.*", "?tore*", "[s]*", "{store,x}*", "lyon*", "*lyon", "STORE*", `\*`, "x|*", "store-lyon-1*1"] {
		not _exempts(given.audit(given.member("store-lyon-1")), {"pool": pattern, "reason": "r"})
	}
}

test_a_star_is_no_user_no_group_and_not_the_lack_of_a_pool if {
	not _exempts(_relabel, {"user": "*", "reason": "r"})
	not _exempts(_relabel, {"group": "*", "reason": "r"})
	not _exempts(given.audit(given.node({})), {"pool": "*", "reason": "r"})
}
