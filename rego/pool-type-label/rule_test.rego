package rules.pool_type_label_test

import data.lib.given_test as given
import data.rules.pool_type_label

_causes(request) := causes if {
	causes := given.causes(pool_type_label.violation) with input as request
}

_labelled(type, label) := object.union(
	given.pool("v1beta2", {"type": type}),
	{"metadata": {"labels": {"nodepool.openyurt.io/type": label}}},
)

test_a_new_type_makes_the_old_label_false if {
	_causes(given.update(_labelled("Edge", "edge"), _labelled("Cloud", "edge"))) == ["wrong-label"]
}

test_one_false_label_cannot_become_another if {
	_causes(given.update(_labelled("Edge", "cloud"), _labelled("Edge", "fog"))) == ["wrong-label"]
}

test_spelling_out_the_type_adds_no_fault if {
	_causes(given.update(_labelled("", "cloud"), _labelled("Edge", "cloud"))) == []
}
