package rules.node_own_attributes_test

import data.lib.given_test as given
import data.rules.node_own_attributes

_causes(request) := causes if {
	causes := given.causes(node_own_attributes.violation) with input as request
}

_own := "yurtgate.io/own-attributes"

_claims := "nodepool.openyurt.io/previous-attributes"

_gold := given.node({"apps.openyurt.io/nodepool": "a", "tier": "gold"})

_tier := `{"labels": {"tier": "gold"}}`

test_a_record_forged_in_the_same_write_is_refused if {
	_causes(given.update(_gold, given.annotated(_gold, {_own: _tier, _claims: _tier}))) == ["record-changed"]
}

test_a_label_and_an_annotation_of_one_key_are_apart if {
	_causes(given.update(_gold, given.annotated(_gold, {_claims: `{"annotations": {"tier": "x"}}`}))) == []
	recorded := given.annotated(_gold, {_own: `{"annotations": {"tier": "gold"}}`})
	_causes(given.update(recorded, given.annotated(recorded, {_claims: _tier}))) == ["not-recorded"]
}

test_emptying_the_claims_is_removing_them if {
	old := given.annotated(_gold, {_claims: _tier})
	_causes(given.update(old, given.annotated(old, {_claims: ""}))) == ["claims-removed"]
	_causes(given.update(old, given.annotated(old, {_claims: "{}"}))) == ["claim-dropped"]
}

test_a_kubelet_cannot_repair_a_record if {
	old := given.annotated(_gold, {_own: "{"})
	_causes(given.by(given.update(old, given.annotated(old, {_own: _tier})), given.kubelet)) == ["written-by-kubelet"]
}
