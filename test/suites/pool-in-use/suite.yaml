# Generated from test/cases/pool-in-use.yaml by `make generate`. Do not edit.
apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
tests:
- cases:
  - assertions:
    - violations: 1
    - message: ^NodePool edge-a cannot be deleted, since the YurtAppSet shop/till
        names it\. Take the name out of that first\.$
      violations: 1
    inventory:
    - records/deleting-a-pool-that-a-yurtappset-names.yaml
    name: deleting-a-pool-that-a-yurtappset-names
    object: objects/deleting-a-pool-that-a-yurtappset-names.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/deleting-a-pool-that-a-yurtappset-names.yaml
    name: deleting-another-pool
    object: objects/deleting-another-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/deleting-a-pool-that-a-yurtappset-names.yaml
    name: editing-a-pool-that-is-named
    object: objects/editing-a-pool-that-is-named.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/deleting-a-pool-that-a-yurtappset-names.yaml
    name: deleting-a-pool-that-is-terminating-already
    object: objects/deleting-a-pool-that-is-terminating-already.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool edge-a cannot be deleted, since the YurtAppSet shop/till
        names it\. Take the name out of that first\.$
      violations: 1
    inventory:
    - records/only-a-tweak-names-it.yaml
    name: only-a-tweak-names-it
    object: objects/deleting-a-pool-that-a-yurtappset-names.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool edge-a cannot be deleted, since the YurtAppSet shop/till
        names it\. Take the name out of that first\.$
      violations: 1
    inventory:
    - records/a-yurtappset-of-openyurt-1-4-selects-its-nodes.yaml
    name: a-yurtappset-of-openyurt-1-4-selects-its-nodes
    object: objects/deleting-a-pool-that-a-yurtappset-names.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-yurtappset-of-openyurt-1-4-selects-its-nodes.yaml
    name: the-name-of-such-an-entry-is-no-pool-s
    object: objects/the-name-of-such-an-entry-is-no-pool-s.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool edge-a cannot be deleted, since the YurtAppSet shop/till
        names it\. Take the name out of that first\.$
      violations: 1
    inventory:
    - records/one-yurtappset-is-cached-in-both-versions.yaml
    name: one-yurtappset-is-cached-in-both-versions
    object: objects/deleting-a-pool-that-a-yurtappset-names.yaml
  - assertions:
    - violations: 3
    - message: ^NodePool edge-a cannot be deleted, since the PlatformAdmin iot/old
        names it\. Take the name out of that first\.$
      violations: 1
    - message: ^NodePool edge-a cannot be deleted, since the PlatformAdmin iot/new
        names it\. Take the name out of that first\.$
      violations: 1
    - message: ^NodePool edge-a cannot be deleted, since the Gateway quay names it\.
        Take the name out of that first\.$
      violations: 1
    inventory:
    - records/platformadmins-of-both-versions-and-a-gateway-name-it.yaml
    name: platformadmins-of-both-versions-and-a-gateway-name-it
    object: objects/deleting-a-pool-that-a-yurtappset-names.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-gateway-that-avoids-the-pool.yaml
    name: a-gateway-that-avoids-the-pool
    object: objects/deleting-a-pool-that-a-yurtappset-names.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/the-yurtappset-is-being-deleted.yaml
    name: the-yurtappset-is-being-deleted
    object: objects/deleting-a-pool-that-a-yurtappset-names.yaml
  - assertions:
    - violations: 1
    - message: ^YurtAppSet shop/till names pool edge-b, which is missing or has no
        membership record\. Correct the name or take it out, or create the pool\.$
      violations: 1
    inventory:
    - records/deleting-a-pool-that-a-yurtappset-names.yaml
    name: a-name-that-leads-to-no-pool
    object: objects/a-name-that-leads-to-no-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/deleting-a-pool-that-a-yurtappset-names.yaml
    name: naming-a-pool-before-it-exists
    object: objects/naming-a-pool-before-it-exists.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/deleting-a-pool-that-a-yurtappset-names.yaml
    name: a-pool-that-is-in-use
    object: objects/a-pool-that-is-in-use.yaml
  constraint: constraints/deleting-a-pool-that-a-yurtappset-names.yaml
  name: pool-in-use-1
  template: ../../../templates/pool-in-use.yaml
- cases:
  - assertions:
    - violations: 0
    inventory:
    - records/deleting-a-pool-that-a-yurtappset-names.yaml
    name: deleting-an-exempt-pool
    object: objects/deleting-a-pool-that-a-yurtappset-names.yaml
  constraint: constraints/deleting-an-exempt-pool.yaml
  name: pool-in-use-2
  template: ../../../templates/pool-in-use.yaml
- cases:
  - assertions:
    - violations: 0
    inventory:
    - records/deleting-a-pool-that-a-yurtappset-names.yaml
    name: such-a-name-is-exempt
    object: objects/a-name-that-leads-to-no-pool.yaml
  constraint: constraints/such-a-name-is-exempt.yaml
  name: pool-in-use-3
  template: ../../../templates/pool-in-use.yaml
