# METADATA
# description: Kubernetes' syntax for the keys and values of labels, annotations and taints.
package lib.syntax

is_key(key) if {
	[name] := split(key, "/")
	_is_name(name)
}

is_key(key) if {
	[prefix, name] := split(key, "/")
	count(prefix) <= 253
	regex.match(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`, prefix)
	_is_name(name)
}

is_annotation_key(key) if is_key(lower(key))

is_label_value("")

is_label_value(value) if _is_name(value)

_is_name(name) if regex.match(`^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$`, name)
