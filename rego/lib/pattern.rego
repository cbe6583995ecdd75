# METADATA
# description: Regular expressions from a constraint's parameters, in RE2's syntax. Each must match a whole text.
package lib.pattern

# METADATA
# description: True if the pattern matches all of the text.
fits(pattern, text) if regex.match(_anchored(pattern), text)

# METADATA
# description: The template, with each `$1` or `${name}` replaced by what that group of the pattern matches in the text.
expand(pattern, text, template) := regex.replace(text, _anchored(pattern), template)

# METADATA
# description: >-
#   True for a pattern that compiles, alone and between anchors. `a)|(b` would escape from them, and `\Qa` would swallow one.
is_valid(pattern) if {
	_compiles(pattern)
	_compiles(_anchored(pattern))
}

# regex.is_valid would compile the pattern again for each request. regex.match keeps it, and is undefined for a bad one.
_compiles(pattern) if regex.match(pattern, "") in {true, false}

_anchored(pattern) := concat("", ["^(?:", pattern, ")$"])
