# METADATA
# description: The one constructor of violations, which keeps every message fit for Gatekeeper and Flux.
package lib.finding

# Gatekeeper's audit cuts a message here, and the way out comes last.
_limit := 256

# METADATA
# description: >-
#   A violation. Each `%s` in the format takes one of the list `args`, whatever its type. Long values are shortened
#   so that the message fits in 256 bytes. `details.cause` is a stable id, and `details.key` tells apart one
#   object's findings of one cause.
new(format, args, details) := {
	"msg": _defuse(_fit(concat("", [_label, _origin, format]), [_text(arg) | some arg in args])),
	"details": details,
}

# One compact constraint runs many rules, and says here which of them is speaking.
default _label := ""

_label := sprintf("[%s] ", [input.rule])

# Gatekeeper's events tell nothing else of a request, so the message says which are doctor's.
default _origin := ""

_origin := "Doctor's probe: " if {
	input.review.dryRun
	_has_doctors_mark
}

_has_doctors_mark if input.review.options.fieldManager == "yurtgate-doctor"

# A deletion has no field manager. Its grace period means nothing to a pool.
_has_doctors_mark if input.review.options.gracePeriodSeconds == 7357

# Long values give way, so that the sentence stays whole.
_fit(format, args) := sprintf(format, args) if {
	bytes(sprintf(format, args)) <= _limit
} else := fitting[0] if {
	fitting := [message |
		some width in [63, 48, 36, 28, 20, 14, 8, 4]
		message := sprintf(format, [_clip(arg, width) | some arg in args])
		bytes(message) <= _limit
	]
} else := _cut(sprintf(format, args))

# A message that is too long in itself must still be a violation.
_cut(message) := [concat("", [start, "..."]) |
	some length in numbers.range(_limit - 3, 60)
	start := substring(message, 0, length)
	bytes(start) <= _limit - 3
][0]

# Names in a fleet differ at either end, so the middle goes.
_clip(text, width) := concat("~", [substring(text, 0, half), substring(text, count(text) - half, -1)]) if {
	count(text) > width
	half := floor((width - 1) / 2)
} else := text

bytes(text) := count(hex.encode(text)) / 2

_text(value) := regex.replace(value, `[[:cntrl:]]`, "?") if {
	is_string(value)
} else := json.marshal(value)

# On these words, even in a quoted value, Flux's force deletes and recreates the object.
_defuse(message) := replace(replace(message, "is immutable", "is-immutable"), "immutable field", "immutable-field")
