package lib.comparison_test

import data.lib.comparison

test_permitted if {
	every case in [
		[{}, null, null],
		[{"default": false}, null, false],
		[{"mode": "setOnce", "emptyIsAbsent": true}, {"host": "", "tls": {"on": false}}, {"host": "h"}],
		[{"emptyIsAbsent": true}, {"a": 1}, {"a": 1, "b": "", "c": [], "d": {"e": {"on": false}}, "f": null}],
		[{"emptyIsAbsent": true}, {"a": [{"n": "x", "meta": {}}]}, {"a": [{"n": "x"}]}],
		[{"emptyIsAbsent": true, "compare": "set"}, [{"n": 1, "m": ""}, {"n": 2}], [{"n": 2}, {"n": 1}]],
		[{"emptyIsAbsent": true, "mode": "appendOnly"}, [{"n": 1, "m": ""}], [{"n": 1}, {"n": 2}]],
		[{"emptyIsAbsent": true, "default": {"a": 1, "b": ""}}, null, {"a": 1}],
		[{"mode": "appendOnly"}, null, ["a"]],
		[{"mode": "appendOnly"}, [], null],
		[{"mode": "appendOnly", "compare": "set"}, ["b", "a"], ["a", "c", "b"]],
		[{"mode": "appendOnly", "compare": "quantity"}, ["1k"], [1000, "2k"]],
		[{"compare": "set"}, ["a", "a"], ["a"]],
		[{"compare": "quantity"}, "500m", 0.5],
		[{"compare": "quantity", "default": "1Gi"}, null, "1024Mi"],
	] {
		comparison.permits(case[0], case[1], case[2])
	}
}

test_refused if {
	every case in [
		[{}, null, false],
		[{}, [], null],
		[{}, ["a", "b"], ["b", "a"]],
		[{"emptyIsAbsent": true}, null, 0],
		[{"emptyIsAbsent": true}, null, {"list": [""]}],
		[{}, {"a": 1}, {"a": 1, "b": ""}],
		[{"emptyIsAbsent": true}, {"a": 1}, {"a": 1, "b": 0}],
		[{"emptyIsAbsent": true}, {"a": 1, "b": "x"}, {"a": 1, "b": ""}],
		[{"emptyIsAbsent": true}, {"a": 1, "b": ""}, {"a": 1, "b": "x"}],
		[{"emptyIsAbsent": true}, {"a": ["x"]}, {"a": ["x", ""]}],
		[{"emptyIsAbsent": true}, {"a": [{}]}, {"a": [[]]}],
		[{"emptyIsAbsent": true}, {"a": ["x", "y"]}, {"a": ["y", "x"]}],
		[{"mode": "setOnce"}, false, true],
		[{"mode": "setOnce", "default": "a"}, null, "b"],
		[{"mode": "appendOnly"}, ["a"], null],
		[{"mode": "appendOnly"}, ["a", "b"], ["a"]],
		[{"mode": "appendOnly"}, "a", "ab"],
		[{"mode": "appendOnly", "compare": "set"}, ["a", "b"], ["b", "c"]],
		[{"compare": "set"}, [], null],
		[{"compare": "quantity"}, "1G", "1Gi"],
		[{"compare": "quantity"}, "1gb", "1GB"],
	] {
		not comparison.permits(case[0], case[1], case[2])
	}
}
