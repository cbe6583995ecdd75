package lib.pattern_test

import data.lib.pattern

test_the_whole_text_must_fit if {
	pattern.fits("a|ab", "ab")
	every text in ["xab", "abx", "ab\n", ""] {
		not pattern.fits("a|ab", text)
	}
}

test_groups_keep_their_numbers_and_names if {
	pattern.expand("(store-[0-9]+)-till-[0-9]+", "store-12-till-3", "$1") == "store-12"
	pattern.expand("(?P<site>[a-z]+)-([0-9]+)", "lyon-3", "${site}.${2}") == "lyon.3"
}

test_no_valid_pattern_gets_past_the_anchors if {
	pattern.is_valid("a|b")
	every broken in ["(", "a)|(b", `\Qa`, `a\`, "(?=a)", 7, null] {
		not pattern.is_valid(broken)
	}
}
