# METADATA
# description: The one constructor of violations, which keeps every message fit for Gatekeeper and Flux.
package lib.finding

# Gatekeeper's audit cuts a message here, and the way out comes last.
_limit := 256

# details.cause is a stable id. details.key tells apart an object's findings of one cause.
new(format, args, details) := {"msg": _defuse(_fit(format, [_text(arg) | some arg in args])), "details": details}

# Long values give way, so that the sentence stays whole.
_fit(format, args) := sprintf(format, args) if {
	bytes(sprintf(format, args)) <= _limit
} else := [message |
	some width in [63, 48, 36, 28, 20, 14, 8, 4]
	message := sprintf(format, [_clip(arg, width) | some arg in args])
	bytes(message) <= _limit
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
