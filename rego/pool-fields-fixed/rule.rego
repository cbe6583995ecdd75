# METADATA
# title: A pool keeps its type and its network model
# description: |
#   A pool's nodes were set up for its `type`, `hostNetwork` and `interConnectivity`, and nothing sets them up again.
#   Spelling out a default (Edge, false) is not a change. Older API versions carry `hostNetwork` in the annotation
#   `nodepool.openyurt.io/hostnetwork`, so applying an unchanged manifest again passes in any version. While a pool
#   has no record the release is unknown, so a v1beta1 write may then change neither the annotation nor the field.
# custom:
#   severity: high
#   admissionOnly: true
#   wayOut: Keep the value. To change it, create a new pool and move the nodes there.
#   causes:
#     - ids: [field-changed]
#       wayOut: Keep the value. To change it, create a new pool and move the nodes there.
package rules.pool_fields_fixed

import data.lib.comparison
import data.lib.exemption
import data.lib.finding
import data.lib.pool
import data.lib.record
import data.lib.request

violation contains finding.new(
	"NodePool %s cannot change %s from %s to %s. Keep it, or create a new pool and move the nodes there.",
	[request.name, field, old, new],
	{"cause": "field-changed", "key": field, "from": old, "to": new},
) if {
	request.is_update
	some field, old in _fields(request.old)
	new := _fields(request.new)[field]
	not comparison.permits({"mode": "fixed"}, old, new)
	not exemption.applies
}

_fields(subject) := {
	"type": pool.type_of(subject),
	"hostNetwork": _host_network(subject),
	"interConnectivity": object.get(subject, ["spec", "interConnectivity"], false) == true,
}

# What v1beta1 means depends on the release. OpenYurt 1.7, which stores v1beta2, drops its field, so a manifest
# that sets the field of a pool without hostNetwork changes nothing. Up to 1.6 the field is the truth, but
# adding the annotation counts too, since that is what an upgrade will read. With no record either counts.
_host_network(subject) := pool.host_network_annotation(subject) if {
	pool.version(subject) == "v1beta1"
	record.fact(request.name, "storedVersion") == "v1beta2"
	not pool.host_network(request.old)
} else := pool.host_network_field(subject) if {
	pool.version(subject) == "v1beta1"
	record.fact(request.name, "storedVersion") == "v1beta1"
	pool.host_network(request.old)
} else := pool.host_network_field(subject) if {
	pool.version(subject) == "v1beta1"
	not record.exists(request.name)
	pool.host_network_field(request.old) != pool.host_network_field(request.new)
} else := pool.host_network(subject)
