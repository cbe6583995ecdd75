package rules.node_identity_test

import data.lib.given_test as given
import data.rules.node_identity

_causes(request, names) := causes if {
	causes := given.causes(node_identity.violation) with input as given.parameters(request, {"names": names})
}

_asks(name, groups, names) := causes if {
	csr := {"kind": "CertificateSigningRequest", "apiVersion": "certificates.k8s.io/v1", "spec": {"request": ""}}
	request := given.by(given.create(csr), {"username": "system:bootstrap:abcdef", "groups": groups})
	parsed := {"Subject": {"CommonName": concat("", ["system:node:", name])}}
	causes := _causes(request, names) with crypto.x509.parse_certificate_request as parsed
}

_everyone_in_a := {"pattern": ".*", "pool": "a"}

test_a_bad_pattern_opens_no_pool if {
	_causes(given.create(given.member("a")), [_everyone_in_a]) == []
	every broken in [{"pattern": "(", "pool": "b"}, {"pattern": "x)|(.*", "pool": "a"}, {"pattern": `\Qn1`, "pool": "b"}, {"pattern": "n1"}] {
		_causes(given.create(given.member("a")), [broken, _everyone_in_a]) == ["bad-names"]
		_asks("n1", [], [broken]) == ["bad-names"]
	}
}

test_no_names_open_no_pool if {
	every names in [[], null] {
		_causes(given.create(given.member("a")), names) == ["bad-names"]
	}
}

test_a_bad_pattern_leaves_members_alone if {
	_causes(given.update(given.member("a"), given.member("a")), [{"pattern": "(", "pool": "a"}]) == []
}

test_a_group_that_the_pattern_lacks_gives_no_pool if {
	_causes(given.create(given.member("a")), [{"pattern": "(n)1", "pool": "$2"}, _everyone_in_a]) == ["joins-without-a-pools-name"]
}

test_a_token_of_several_pools_gets_the_names_of_each if {
	groups := ["system:bootstrappers:pool:a", "system:bootstrappers:pool:b"]
	names := [{"pattern": "(.*)-1", "pool": "$1"}]
	_asks("a-1", groups, names) == []
	_asks("b-1", groups, names) == []
	_asks("ab-1", groups, names) == ["token-of-another-pool"]
}
