# METADATA
# description: |
#   Kubernetes quantities, compared as resource.Quantity compares them. The arithmetic is on digit strings,
#   because units.parse knows other suffixes and Rego's numbers round.
package lib.quantity

_decimal := {"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}

_binary := {"Ki": 10, "Mi": 20, "Gi": 30, "Ti": 40, "Pi": 50, "Ei": 60}

_max_int64 := "9223372036854775807"

# One value for all spellings of an amount; undefined for what is not a quantity.
canonical(value) := _signed(sign, _round_up(_amount(concat("", [whole, fraction]), 0 - count(fraction), suffix))) if {
	[[_, sign, whole, fraction, suffix]] := regex.find_all_string_submatch_n(
		`^([+-]?)([0-9]*)(?:\.([0-9]*))?([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,9})?$`,
		_spelling(value), 1,
	)
	count(whole) + count(fraction) > 0
}

_spelling(value) := value if is_string(value)

_spelling(value) := json.marshal(value) if is_number(value)

_signed(sign, amount) := 0 if {
	amount.digits == ""
} else := [sign == "-", amount.digits, amount.exponent]

_amount(digits, exponent, suffix) := _normal(digits, exponent + _decimal[suffix])

_amount(digits, exponent, suffix) := _normal(digits, exponent + _integer(substring(suffix, 1, -1))) if {
	regex.match(`^[eE][+-]?[0-9]`, suffix)
}

# Rego reads at most 19 digits exactly; a longer binary quantity is compared as text.
_amount(digits, exponent, suffix) := _capped(_normal(shifted, short.exponent)) if {
	short := _normal(digits, exponent)
	count(short.digits) <= 19
	shifted := sprintf("%d", [bits.lsh(_integer(short.digits), _binary[suffix])])
}

_integer(text) := 0 - _unsigned(substring(text, 1, -1)) if {
	startswith(text, "-")
} else := _unsigned(trim_prefix(text, "+"))

_unsigned(digits) := 0 if {
	trim_left(digits, "0") == ""
} else := to_number(trim_left(digits, "0"))

# The amount is digits times ten to the exponent, with no zero at either end of digits.
_normal(digits, exponent) := {
	"digits": trim(digits, "0"),
	"exponent": (exponent + count(digits)) - count(trim_right(digits, "0")),
}

# Kubernetes caps binary quantities at the largest int64.
_capped(amount) := _normal(_max_int64, 0) if {
	amount.digits != ""
	[count(amount.digits) + amount.exponent, amount.digits] > [count(_max_int64), _max_int64]
} else := amount

# Kubernetes keeps nine decimal places, and rounds the rest away from zero.
_round_up(amount) := _increment(substring(amount.digits, 0, max([0, (count(amount.digits) + amount.exponent) + 9]))) if {
	amount.digits != ""
	amount.exponent < -9
} else := amount

_increment(nanos) := _normal(concat("", [substring(head, 0, last), digit]), (count(padded) - count(head)) - 9) if {
	padded := concat("", ["0", nanos])
	head := trim_right(padded, "9")
	last := count(head) - 1
	digit := format_int(to_number(substring(head, last, 1)) + 1, 10)
}
