package rules.pool_api_version_test

import data.lib.given_test as given
import data.rules.pool_api_version

_causes(request, record) := causes if {
	causes := given.causes(pool_api_version.violation) with input as request with data.inventory as given.inventory(record)
}

_write(version) := given.update(given.pool(version, {}), given.pool(version, {}))

test_each_stored_field_counts if {
	every field, value in {
		"interConnectivity": true, "hostNetwork": true, "enableLeaderElection": true, "leaderElectionStrategy": "mark",
		"leaderReplicas": 2, "leaderNodeLabelSelector": {"a": "b"}, "poolScopeMetadata": [{"resource": "services"}],
	} {
		_causes(_write("v1alpha1"), {"pool": {field: value}}) == ["fields-lost"]
		_causes(_write("v1beta1"), {"pool": {field: value}}) == ["fields-lost"]
		_causes(_write("v1beta2"), {"pool": {field: value}}) == []
	}
}

test_a_newer_version_loses_nothing if {
	_causes(_write("v1beta2"), {"pool": {"storedVersion": "v1beta1", "hostNetwork": true}}) == []
}

test_the_clients_version_counts_where_the_request_was_converted if {
	converted := object.union(_write("v1beta2"), {"review": {"requestKind": {"version": "v1beta1"}}})
	_causes(converted, {"pool": {"interConnectivity": true}}) == ["fields-lost"]
}
