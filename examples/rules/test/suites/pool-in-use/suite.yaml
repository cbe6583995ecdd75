# Generated from test/cases/pool-in-use.yaml by `yurtgate rule build`. Do not edit.
apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
tests:
- cases:
  - assertions:
    - violations: 1
    - message: ^NodePool store-berlin cannot be deleted, since the YurtAppSet retail/checkout
        names it\. Take it out of that spec\.pools first\.$
      violations: 1
    inventory:
    - records/deleting-a-pool-that-is-named.yaml
    name: deleting-a-pool-that-is-named
    object: objects/deleting-a-pool-that-is-named.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/deleting-a-pool-that-is-named.yaml
    name: deleting-another-pool
    object: objects/deleting-another-pool.yaml
  - assertions:
    - violations: 0
    name: a-cluster-without-yurtappsets
    object: objects/deleting-a-pool-that-is-named.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/deleting-a-pool-that-is-named.yaml
    name: editing-a-pool-that-is-named
    object: objects/editing-a-pool-that-is-named.yaml
  constraint: constraints/deleting-a-pool-that-is-named.yaml
  name: pool-in-use-1
  template: ../../../templates/pool-in-use.yaml
- cases:
  - assertions:
    - violations: 0
    inventory:
    - records/deleting-a-pool-that-is-named.yaml
    name: an-exempt-pool
    object: objects/deleting-a-pool-that-is-named.yaml
  constraint: constraints/an-exempt-pool.yaml
  name: pool-in-use-2
  template: ../../../templates/pool-in-use.yaml
