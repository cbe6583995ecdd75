# METADATA
# title: No write through an API version that loses fields
# description: |
#   OpenYurt converts a pool that is written through an older API version back to the stored one, and fills in what
#   the older version lacks with defaults. Any such write, even of a label or of the status, resets
#   `interConnectivity` and the leader election fields, and takes `hostNetwork` from an annotation. Neither object in
#   the request shows this, so the rule reads the stored fields from the pool's record. Without a record it admits.
# custom:
#   severity: high
#   admissionOnly: true
#   needs:
#     state: a write that would reset stored fields
#   wayOut: Write the pool through its stored API version. Update `apiVersion` in the manifest, or the client.
#   causes:
#     - ids: [fields-lost]
#       wayOut: Write the pool through its stored API version. Update `apiVersion` in the manifest, or the client.
package rules.pool_api_version

import data.lib.exemption
import data.lib.finding
import data.lib.pool
import data.lib.record
import data.lib.request

violation contains finding.new(
	concat("", ["NodePool %s: a write through %s would overwrite ", _listing, ". Write it through apps.openyurt.io/%s."]),
	[request.name, _written, _stored],
	{"cause": "fields-lost", "fields": sort(_lost), "version": _written, "storedVersion": _stored},
) if {
	request.is_update
	_age[_written] > _age[_stored]
	not record.is_for_another(request.new)
	count(_lost) > 0
	not exemption.applies
}

_age := {"v1beta2": 0, "v1beta1": 1, "v1alpha1": 2}

# The client's version, also where the API server converted the request for a webhook.
_written := object.get(input.review, ["requestKind", "version"], input.review.kind.version)

_stored := record.fact(request.name, "storedVersion")

# The values that survive the conversion. The record leaves out a field that the pool does not set.
_kept := {
	"interConnectivity": {false},
	"enableLeaderElection": {false},
	"leaderElectionStrategy": {"", "random"},
	"leaderReplicas": {0, 1},
	"leaderNodeLabelSelector": {{}},
	"poolScopeMetadata": {[]},
}

_lost contains field if {
	some field, kept in _kept
	value := record.fact(request.name, field)
	not value in kept
}

_lost contains "hostNetwork" if pool.host_network_annotation(request.new) != _stored_host_network

default _stored_host_network := false

_stored_host_network := record.fact(request.name, "hostNetwork")

_listing := concat(", ", sort(_lost)) if {
	count(_lost) <= 3
} else := sprintf("%s and %d more fields", [concat(", ", array.slice(sort(_lost), 0, 2)), count(_lost) - 2])
