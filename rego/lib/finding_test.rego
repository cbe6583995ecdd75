package lib.finding_test

import data.lib.finding

_repeat(text, times) := concat("", [text | some _ in numbers.range(1, times)])

test_a_short_message_is_left_alone if {
	finding.new("%s has %s.", ["n1", 3], {"cause": "c"}) == {"msg": "n1 has 3.", "details": {"cause": "c"}}
}

test_a_long_value_keeps_both_its_ends if {
	name := concat("", ["first", _repeat("x", 300), "last"])
	expected := concat("", ["Node first", _repeat("x", 26), "~", _repeat("x", 27), "last. Way out."])
	finding.new("Node %s. Way out.", [name], {}).msg == expected
}

test_the_limit_counts_bytes if {
	message := finding.new("%s %s", [_repeat("界", 60), _repeat("界", 60)], {}).msg
	count(hex.encode(message)) <= 2 * 256
}

test_values_cannot_add_lines_or_wake_flux if {
	finding.new("%s", ["a\nb is immutable field"], {}).msg == "a?b is-immutable-field"
}

test_a_sentence_that_cannot_fit_is_cut_and_not_lost if {
	finding.new(_repeat("x", 300), [], {}).msg == concat("", [_repeat("x", 253), "..."])
	finding.new(_repeat("界", 300), [], {}).msg == concat("", [_repeat("界", 84), "..."])
}

_message_for(review) := found.msg if {
	found := finding.new("No.", [], {}) with input as {"review": review}
}

test_names_only_doctors_dry_runs_as_probes if {
	every options in [{"fieldManager": "yurtgate-doctor"}, {"gracePeriodSeconds": 7357}] {
		_message_for({"dryRun": true, "options": options}) == "Doctor's probe: No."
		_message_for({"dryRun": false, "options": options}) == "No."
	}
	_message_for({"dryRun": true, "options": {"fieldManager": "kustomize-controller"}}) == "No."
}
