# METADATA
# description: Field paths such as spec.disks[name=*].size, followed through two revisions of an object at once.
package lib.fieldpath

_token := `\["([^"\\]+)"\]|\[([\w-]+)=\*\]|([\w-]+)`

# The places that a path names, each as {at, old, new}, with null for an absent value.
# Rego has no recursion, hence the limit of four keyed lists.
pairs(path, old, new) := _follow(fourth, legs, 4) if {
	legs := _legs(path)
	first := _follow([{"at": "", "old": old, "new": new}], legs, 0)
	second := _follow(first, legs, 1)
	third := _follow(second, legs, 2)
	fourth := _follow(third, legs, 3)
}

# A leg is a run of keys, and the key ("" for none) that pairs the items of the list at its end.
_legs(path) := legs if {
	tokens := regex.find_all_string_submatch_n(_token, path, -1)
	cuts := array.concat([(index + 1) | some index, token in tokens; token[2] != ""], [count(tokens)])
	legs := [_leg(array.slice(tokens, array.concat([0], cuts)[index], end)) | some index, end in cuts]
}

_leg(tokens) := {
	"keys": [concat("", [token[1], token[3]]) | some token in tokens; token[2] == ""],
	"by": concat("", [token[2] | some token in tokens]),
	"text": concat("", [_spell(token) | some token in tokens; token[2] == ""]),
}

_spell(token) := concat("", [".", token[3]]) if {
	token[3] != ""
} else := token[0]

_follow(places, legs, index) := [pair |
	some place in places
	some pair in _split(leg.by, {
		"at": trim_prefix(concat("", [place.at, leg.text]), "."),
		"old": _get(place.old, leg.keys),
		"new": _get(place.new, leg.keys),
	})
] if {
	leg := legs[index]
} else := places

_get(value, []) := value

_get(value, keys) := object.get({"root": value}, array.concat(["root"], keys), null) if count(keys) > 0

_split("", place) := [place]

# Items that share a key are paired in their order.
_split(by, place) := places if {
	by != ""
	news := _grouped(place.new, by)
	places := [{"at": sprintf("%s[%s=%v]", [place.at, by, id]), "old": old, "new": news[id][index]} |
		some id, olds in _grouped(place.old, by)
		some index, old in olds
	]
}

_grouped(list, by) := {id: [item | some item in list; item[by] == id] |
	is_array(list)
	some keyed in list
	id := keyed[by]
	id != null
}
