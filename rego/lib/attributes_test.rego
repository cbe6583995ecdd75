package lib.attributes_test

import data.lib.attributes
import data.lib.given_test as given

_with(text) := given.annotated(given.node({}), {"list": text})

test_a_taint_is_known_by_key_and_effect if {
	text := `{"labels": {"a": "1"}, "annotations": null, "taints": [{"key": "a", "effect": "NoExecute", "timeAdded": "2026-01-05T08:00:00Z"}]}`
	attributes.listed(_with(text), "list") == {["label", "a"]: "1", ["taint", "a:NoExecute"]: ""}
}

test_a_list_of_another_shape_is_unreadable_and_lists_nothing if {
	every text in ["", "{", "[]", `{"labels": {"a": 1}}`, `{"taints": {}}`, `{"taints": ["a"]}`, `{"taints": [{"x": 1}]}`, `{"taints": [{"timeAdded": "today"}]}`] {
		attributes.is_unreadable(_with(text), "list")
		attributes.listed(_with(text), "list") == {}
	}
}

test_an_absent_list_is_empty_and_not_unreadable if {
	not attributes.is_unreadable(given.node({}), "list")
	attributes.listed(given.node({}), "list") == {}
}
