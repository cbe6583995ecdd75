package rules.pool_spec_test

import data.lib.given_test as given
import data.rules.pool_spec

_causes(request) := causes if {
	causes := given.causes(pool_spec.violation) with input as request
}

test_every_reserved_key_is_refused_in_every_field if {
	every key in [
		"apps.openyurt.io/nodepool", "apps.openyurt.io/desired-nodepool", "openyurt.io/is-edge-worker",
		"nodepool.openyurt.io/hostnetwork", "nodepool.openyurt.io/previous-attributes", "kubernetes.io/hostname",
		"yurtgate.io/anything",
	] {
		spec := {"labels": {key: "v"}, "annotations": {key: "v"}, "taints": [{"key": key, "effect": "NoSchedule"}]}
		_causes(given.create(given.pool("v1beta2", spec))) == ["reserved-key", "reserved-key", "reserved-key"]
	}
}

test_null_and_empty_fields_are_absent if {
	spec := {"type": "", "leaderElectionStrategy": null, "labels": null, "annotations": {}, "taints": null}
	_causes(given.create(given.pool("v1beta2", spec))) == []
}

test_a_taint_needs_a_key_and_an_effect if {
	_causes(given.create(given.pool("v1beta2", {"taints": [{}]}))) == ["bad-effect", "bad-key"]
}

test_annotations_must_fit_a_node if {
	_causes(given.create(given.pool("v1beta2", {"annotations": {"a": sprintf("%262143s", [""])}}))) == []
	_causes(given.create(given.pool("v1beta2", {"annotations": {"a": sprintf("%262144s", [""])}}))) == ["annotations-too-large"]
}
