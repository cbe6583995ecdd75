package lib.fieldpath_test

import data.lib.fieldpath

test_a_missing_parent_or_a_scalar_in_the_way_is_absent if {
	fieldpath.pairs("spec.a.b", {}, {"spec": {"a": 1}}) == [{"at": "spec.a.b", "old": null, "new": null}]
}

test_brackets_hold_odd_keys if {
	fieldpath.pairs(`["a.b"].c["d/e"]`, {"a.b": {"c": {"d/e": 1}}}, {}) == [{"at": `["a.b"].c["d/e"]`, "old": 1, "new": null}]
}

test_only_the_items_of_both_lists_are_paired if {
	old := {"l": [{"k": "gone", "v": 1}, {"k": "a", "v": 2}, {"v": 3}]}
	new := {"l": [{"k": "a", "v": 4}, {"k": "new", "v": 5}, {"v": 6}]}
	fieldpath.pairs("l[k=*].v", old, new) == [{"at": "l[k=a].v", "old": 2, "new": 4}]
}

test_items_of_one_key_are_paired_in_order if {
	list := {"l": [{"k": 1, "v": "x"}, {"k": 1, "v": "y"}]}
	[[pair.old, pair.new] | some pair in fieldpath.pairs("l[k=*].v", list, list)] == [["x", "x"], ["y", "y"]]
}

test_four_keyed_lists_nest if {
	subject := {"a": [{"k": 1, "b": [{"k": 2, "c": [{"k": 3, "d": [{"k": 4, "v": true}]}]}]}]}
	pairs := fieldpath.pairs("a[k=*].b[k=*].c[k=*].d[k=*].v", subject, subject)
	pairs == [{"at": "a[k=1].b[k=2].c[k=3].d[k=4].v", "old": true, "new": true}]
}

test_a_keyed_list_may_end_the_path if {
	pairs := fieldpath.pairs("l[k=*]", {"l": [{"k": 1}]}, {"l": [{"k": 1, "v": 2}]})
	pairs == [{"at": "l[k=1]", "old": {"k": 1}, "new": {"k": 1, "v": 2}}]
}
