package rules.pool_in_use_test

import data.lib.given_test as given
import data.rules.pool_in_use

_deletion := given.delete(given.pool("v1beta2", {}))

_named(version, kind, spec) := {"apiVersion": version, "kind": kind, "metadata": {"name": "x"}, "spec": spec}

_causes(request, subject) := causes if {
	causes := given.causes(pool_in_use.violation) with input as request
		with data.inventory as {"cluster": {subject.apiVersion: {subject.kind: {"x": subject}}}}
}

test_versions_that_only_a_manifest_has_count_too if {
	every subject in [
		_named("iot.openyurt.io/v1alpha1", "PlatformAdmin", {"poolName": "a"}),
		_named("raven.openyurt.io/v1alpha1", "Gateway", {"nodeSelector": {"matchLabels": {"apps.openyurt.io/desired-nodepool": "a"}}}),
		_named("apps.openyurt.io/v1alpha1", "YurtAppSet", {"topology": {"pools": [{"name": "a"}]}}),
	] {
		_causes(_deletion, subject) == ["named"]
		_causes(given.audit(subject), subject) == ["names-no-pool"]
	}
}

test_another_groups_gateway_is_left_alone if {
	subject := _named("gateway.networking.k8s.io/v1", "Gateway", {"nodeSelector": {"matchLabels": {"apps.openyurt.io/nodepool": "a"}}})
	_causes(_deletion, subject) == []
	_causes(given.audit(subject), subject) == []
}

test_a_selector_is_read_by_the_custom_pool_label if {
	subject := _named("raven.openyurt.io/v1beta1", "Gateway", {"nodeSelector": {"matchLabels": {"example.com/site": "a"}}})
	_causes(_deletion, subject) == []
	_causes(given.parameters(_deletion, {"poolLabel": "example.com/site"}), subject) == ["named"]
}

test_an_empty_field_hides_no_other if {
	spec := {"pools": null, "topology": {"pools": [{}]}, "workload": {"workloadTweaks": [{"pools": null}, {"pools": ["a"]}]}}
	_causes(_deletion, _named("apps.openyurt.io/v1beta1", "YurtAppSet", spec)) == ["named"]
}
