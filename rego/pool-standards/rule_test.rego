package rules.pool_standards_test

import data.lib.given_test as given
import data.rules.pool_standards

_causes(request, standards) := causes if {
	causes := given.causes(pool_standards.violation) with input as given.parameters(request, standards)
}

_labelled(labels) := object.union(given.pool("v1beta2", {}), {"metadata": {"labels": labels}})

test_a_bad_pattern_lets_no_breach_pass if {
	every broken in ["(", "x)|(.*"] {
		standards := {"namePattern": broken, "requiredLabels": [{"key": "k", "pattern": broken}]}
		_causes(given.create(_labelled({"k": "v"})), standards) == ["bad-label", "bad-name"]
	}
}

test_an_empty_value_is_a_value if {
	_causes(given.create(_labelled({"k": ""})), {"requiredLabels": [{"key": "k"}]}) == []
	_causes(given.create(_labelled({"k": ""})), {"requiredLabels": [{"key": "k", "pattern": ".+"}]}) == ["bad-label"]
}

test_a_bad_value_may_stay_but_not_become_another if {
	standards := {"requiredLabels": [{"key": "k", "pattern": "good"}]}
	_causes(given.update(_labelled({"k": "bad"}), _labelled({"k": "bad", "more": "x"})), standards) == []
	_causes(given.update(_labelled({"k": "bad"}), _labelled({"k": "good"})), standards) == []
	_causes(given.update(_labelled({"k": "bad"}), _labelled({"k": "worse"})), standards) == ["bad-label"]
}
