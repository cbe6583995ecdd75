package rules.node_yurthub_test

import data.lib.given_test as given
import data.rules.node_yurthub

_causes(request, record) := causes if {
	causes := given.causes(node_yurthub.violation) with input as request with data.inventory as given.inventory(record)
}

_cloud := {"pool": {"type": "Cloud"}, "yurthubObserved": true, "members": {"n1": {"uid": "uid-n1"}}}

test_a_missing_pod_is_one_finding_for_both_reasons if {
	_causes(given.parameters(given.audit(given.member("a")), {"requirePod": true}), _cloud) == ["no-yurthub"]
}

test_the_pod_of_an_earlier_node_says_nothing if {
	earlier := object.union(_cloud, {"members": {"n1": {"uid": "earlier", "yurthub": "edge"}}})
	_causes(given.audit(given.member("a")), earlier) == []
}

test_an_orphan_has_no_side_to_be_on if {
	_causes(given.audit(given.member("gone")), _cloud) == []
}

test_no_request_is_refused if {
	_causes(given.create(given.member("a")), _cloud) == []
	_causes(given.update(given.node({}), given.member("a")), {}) == []
}
