package rules.pool_fields_fixed_test

import data.lib.given_test as given
import data.rules.pool_fields_fixed

_causes(request, record) := causes if {
	causes := given.causes(pool_fields_fixed.violation) with input as request with data.inventory as given.inventory(record)
}

test_the_type_is_fixed_in_every_version if {
	every version in ["v1alpha1", "v1beta1", "v1beta2"] {
		_causes(given.update(given.pool(version, {}), given.pool(version, {"type": "Cloud"})), {}) == ["field-changed"]
		_causes(given.update(given.pool(version, {"type": ""}), given.pool(version, {"type": "Edge"})), {}) == []
	}
}

test_null_is_the_default if {
	spelt := given.pool("v1beta2", {"type": null, "hostNetwork": null, "interConnectivity": null})
	_causes(given.update(given.pool("v1beta2", {}), spelt), {}) == []
}

test_respelling_the_annotation_is_no_change if {
	old := given.annotated(given.pool("v1alpha1", {}), {"nodepool.openyurt.io/hostnetwork": "true"})
	_causes(given.update(old, given.annotated(old, {"nodepool.openyurt.io/hostnetwork": "True"})), {}) == []
	_causes(given.update(old, given.annotated(old, {"nodepool.openyurt.io/hostnetwork": "yes"})), {}) == ["field-changed"]
}
