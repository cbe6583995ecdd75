package rules.immutable_fields_test

import data.lib.given_test as given
import data.rules.immutable_fields

_causes(request) := causes if {
	causes := given.causes(immutable_fields.violation) with input as request
}

_edit(old, new, fields) := given.parameters(
	given.update(given.pool("v1beta2", old), given.pool("v1beta2", new)),
	{"fields": fields},
)

test_each_changed_field_is_reported if {
	fields := [{"path": "spec.a"}, {"path": "spec.b"}, {"path": "spec.c"}]
	_causes(_edit({"a": 1, "b": 1, "c": 1}, {"a": 2, "c": 1}, fields)) == ["field-changed", "field-changed"]
}

test_null_is_absent if {
	_causes(_edit({}, {"a": null}, [{"path": "spec.a"}])) == []
}

test_a_value_is_never_shown if {
	violations := immutable_fields.violation with input as _edit({"a": "hunter2"}, {"a": "swordfish"}, [{"path": "spec.a"}])
	count(violations) == 1
	not regex.match(`hunter2|swordfish`, json.marshal(violations))
}

test_a_constraint_without_fields_does_not_pass_silently if {
	_causes(given.update(given.pool("v1beta2", {}), given.pool("v1beta2", {}))) == ["no-fields"]
}
