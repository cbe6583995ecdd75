# Generated from test/cases/node-identity.yaml by `make generate`. Do not edit.
apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
tests:
- cases:
  - assertions:
    - violations: 0
    name: a-till-joins-its-store
    object: objects/a-till-joins-its-store.yaml
  - assertions:
    - violations: 1
    - message: ^Node store-1-till-1 cannot join pool store-12, since its name belongs
        to pool store-1\. Join that pool, or give the host another name\.$
      violations: 1
    name: a-till-joins-another-store
    object: objects/a-till-joins-another-store.yaml
  - assertions:
    - violations: 1
    - message: ^Node x-store-1-till-1 cannot join pool store-1, since its name belongs
        to no pool\. Give the host a name of that pool\.$
      violations: 1
    name: a-name-that-only-holds-a-till-s
    object: objects/a-name-that-only-holds-a-till-s.yaml
  - assertions:
    - violations: 1
    - message: ^Node store-1-till-1 cannot join pool store-12, since its name belongs
        to pool store-1\. Join that pool, or give the host another name\.$
      violations: 1
    name: labelling-a-node-into-another-store
    object: objects/labelling-a-node-into-another-store.yaml
  - assertions:
    - violations: 1
    - message: ^Node store-1-till-1 cannot join pool store-12, since its name belongs
        to pool store-1\. Join that pool, or give the host another name\.$
      violations: 1
    name: joining-by-the-legacy-label-in-a-status-write
    object: objects/joining-by-the-legacy-label-in-a-status-write.yaml
  - assertions:
    - violations: 0
    name: registering-in-no-pool
    object: objects/registering-in-no-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-misplaced-member-s-kubelet-restarts.yaml
    name: a-misplaced-member-s-kubelet-restarts
    object: objects/a-till-joins-another-store.yaml
  - assertions:
    - violations: 1
    - message: ^Node store-1-till-1 cannot join pool store-12, since its name belongs
        to pool store-1\. Join that pool, or give the host another name\.$
      violations: 1
    inventory:
    - records/a-misplaced-member-s-kubelet-restarts.yaml
    name: a-move-tries-the-join-of-that-member
    object: objects/a-move-tries-the-join-of-that-member.yaml
  - assertions:
    - violations: 0
    name: cordoning-a-misplaced-member
    object: objects/cordoning-a-misplaced-member.yaml
  - assertions:
    - violations: 0
    name: releasing-a-misplaced-member
    object: objects/releasing-a-misplaced-member.yaml
  - assertions:
    - violations: 0
    name: deleting-a-misplaced-member
    object: objects/deleting-a-misplaced-member.yaml
  - assertions:
    - violations: 0
    name: a-member-in-its-place
    object: objects/a-member-in-its-place.yaml
  - assertions:
    - violations: 1
    - message: ^Node store-1-till-1 is in pool store-12, but its name belongs to pool
        store-1\. Find out whose host it is, then move or exempt it\.$
      violations: 1
    name: a-member-of-another-store
    object: objects/a-member-of-another-store.yaml
  - assertions:
    - violations: 1
    - message: ^Node x-store-1-till-1 is in pool store-1, but its name belongs to
        no pool\. If it is meant to be there, add its name to the constraint\.$
      violations: 1
    name: a-member-whose-name-fits-no-pattern
    object: objects/a-member-whose-name-fits-no-pattern.yaml
  - assertions:
    - violations: 1
    - message: '^Node store-1-till-1 is in pool store-12, but its name belongs to
        pool store-1\. It is a control-plane node: never delete or reset it\. Leave
        it as it is, or exempt it\.$'
      violations: 1
    name: a-control-plane-node-in-another-store
    object: objects/a-control-plane-node-in-another-store.yaml
  - assertions:
    - violations: 1
    - message: '^Node store-1-till-1 cannot join pool store-12, since its name belongs
        to pool store-1\. It is a control-plane node: never delete or reset it\. Leave
        it as it is, or exempt it\.$'
      violations: 1
    name: a-control-plane-node-is-labelled-into-another-store
    object: objects/a-control-plane-node-is-labelled-into-another-store.yaml
  - assertions:
    - violations: 1
    - message: '^Node control-1 cannot join pool store-12, since its name belongs
        to no pool\. It is a control-plane node: never delete or reset it\. Leave
        it as it is, or exempt it\.$'
      violations: 1
    name: a-control-plane-node-whose-name-fits-no-pattern-is-labelled-into-a-pool
    object: objects/a-control-plane-node-whose-name-fits-no-pattern-is-labelled-into-a-pool.yaml
  - assertions:
    - violations: 0
    name: a-store-s-token-asks-for-one-of-its-tills
    object: objects/a-store-s-token-asks-for-one-of-its-tills.yaml
  - assertions:
    - violations: 1
    - message: ^system:bootstrap:abcdef may not ask for a certificate of node store-1-till-1,
        whose name belongs to pool store-1\. Use a token in the group system:bootstrappers:pool:store-1\.$
      violations: 1
    name: another-store-s-token-asks-for-that-till
    object: objects/another-store-s-token-asks-for-that-till.yaml
  - assertions:
    - violations: 1
    - message: ^system:bootstrap:abcdef may not ask for a certificate of node store-1-till-1,
        whose name belongs to pool store-1\. Use a token in the group system:bootstrappers:pool:store-1\.$
      violations: 1
    name: a-token-of-no-pool-asks-for-that-till
    object: objects/a-token-of-no-pool-asks-for-that-till.yaml
  - assertions:
    - violations: 0
    name: a-token-of-no-pool-asks-for-a-name-of-no-pool
    object: objects/a-token-of-no-pool-asks-for-a-name-of-no-pool.yaml
  - assertions:
    - violations: 1
    - message: ^system:bootstrap:abcdef is a token of pool store-12, and may not ask
        for a certificate of node control-1, whose name belongs to no pool\. Give
        the host a name of that pool\.$
      violations: 1
    name: a-store-s-token-asks-for-a-name-of-no-pool
    object: objects/a-store-s-token-asks-for-a-name-of-no-pool.yaml
  - assertions:
    - violations: 0
    name: a-dot-in-a-pool-s-name-is-a-colon-in-its-group
    object: objects/a-dot-in-a-pool-s-name-is-a-colon-in-its-group.yaml
  - assertions:
    - violations: 0
    name: a-node-renews-its-own-certificate
    object: objects/a-node-renews-its-own-certificate.yaml
  - assertions:
    - violations: 1
    - message: ^system:node:store-1-till-1 may not ask for a certificate of node dc-1\.
        A node asks only for its own; join another host with a bootstrap token\.$
      violations: 1
    name: a-node-asks-for-another-s-certificate-as-yurthub-would
    object: objects/a-node-asks-for-another-s-certificate-as-yurthub-would.yaml
  - assertions:
    - violations: 0
    name: a-node-asks-for-a-certificate-that-is-no-node-s
    object: objects/a-node-asks-for-a-certificate-that-is-no-node-s.yaml
  - assertions:
    - violations: 0
    name: an-administrator-asks-for-a-till
    object: objects/an-administrator-asks-for-a-till.yaml
  - assertions:
    - violations: 1
    - message: ^CertificateSigningRequest csr-1 of system:bootstrap:abcdef cannot
        be read, so it may be for any node\. Send a plain PKCS#10 request in PEM\.$
      violations: 1
    name: a-token-sends-what-cannot-be-read
    object: objects/a-token-sends-what-cannot-be-read.yaml
  - assertions:
    - violations: 0
    name: labelling-a-stored-request
    object: objects/labelling-a-stored-request.yaml
  - assertions:
    - violations: 1
    - message: ^system:bootstrap:abcdef may not ask for a certificate of node store-1-till-1,
        whose name belongs to pool store-1\. Use a token in the group system:bootstrappers:pool:store-1\.$
      violations: 1
    name: a-request-that-got-through-while-gatekeeper-was-down
    object: objects/a-request-that-got-through-while-gatekeeper-was-down.yaml
  constraint: constraints/a-till-joins-its-store.yaml
  name: node-identity-1
  template: ../../../templates/node-identity.yaml
- cases:
  - assertions:
    - violations: 1
    - message: ^Node store-1-till-1 cannot join pool store-12, since its name belongs
        to pool store-1\. Join that pool, or give the host another name\.$
      violations: 1
    name: the-first-pattern-that-matches-counts
    object: objects/the-first-pattern-that-matches-counts.yaml
  constraint: constraints/the-first-pattern-that-matches-counts.yaml
  name: node-identity-2
  template: ../../../templates/node-identity.yaml
- cases:
  - assertions:
    - violations: 0
    name: joining-an-exempt-pool
    object: objects/the-first-pattern-that-matches-counts.yaml
  - assertions:
    - violations: 0
    name: an-exempt-pool-s-token-asks-for-a-name-of-no-pool
    object: objects/a-store-s-token-asks-for-a-name-of-no-pool.yaml
  - assertions:
    - violations: 1
    - message: ^system:bootstrap:abcdef may not ask for a certificate of node store-1-till-1,
        whose name belongs to pool store-1\. Use a token in the group system:bootstrappers:pool:store-1\.$
      violations: 1
    name: an-exempt-pool-s-token-asks-for-another-pool-s-name
    object: objects/another-store-s-token-asks-for-that-till.yaml
  constraint: constraints/joining-an-exempt-pool.yaml
  name: node-identity-3
  template: ../../../templates/node-identity.yaml
- cases:
  - assertions:
    - violations: 0
    name: a-token-asks-for-an-exempt-node
    object: objects/a-token-of-no-pool-asks-for-that-till.yaml
  constraint: constraints/a-token-asks-for-an-exempt-node.yaml
  name: node-identity-4
  template: ../../../templates/node-identity.yaml
