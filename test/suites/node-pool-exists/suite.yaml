# Generated from test/cases/node-pool-exists.yaml by `make generate`. Do not edit.
apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
tests:
- cases:
  - assertions:
    - violations: 1
    - message: ^Node n1 joins pool egde-a, which has no membership record\. Check
        the name; if the pool is new, its record will follow\.$
      violations: 1
    inventory:
    - records/registering-in-a-misspelt-pool.yaml
    name: registering-in-a-misspelt-pool
    object: objects/registering-in-a-misspelt-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/registering-in-a-misspelt-pool.yaml
    name: registering-in-a-pool
    object: objects/registering-in-a-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/registering-in-a-misspelt-pool.yaml
    name: registering-in-no-pool
    object: objects/registering-in-no-pool.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 joins pool gone, which has no membership record\. Check the
        name; if the pool is new, its record will follow\.$
      violations: 1
    inventory:
    - records/registering-in-a-misspelt-pool.yaml
    name: a-first-legacy-label-for-a-missing-pool
    object: objects/a-first-legacy-label-for-a-missing-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/registering-in-a-misspelt-pool.yaml
    name: cordoning-an-orphan
    object: objects/cordoning-an-orphan.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/registering-in-a-misspelt-pool.yaml
    name: deleting-an-orphan
    object: objects/deleting-an-orphan.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1 is in pool gone, which is missing or has no membership record\.
        Recreate the pool first: OpenYurt refuses even to cordon an orphan\.$'
      violations: 1
    inventory:
    - records/registering-in-a-misspelt-pool.yaml
    name: an-orphan
    object: objects/an-orphan.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/registering-in-a-misspelt-pool.yaml
    name: a-member
    object: objects/a-member.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1 is in pool edge-a, which is missing or has no membership
        record\. Recreate the pool first: OpenYurt refuses even to cordon an orphan\.$'
      violations: 1
    inventory:
    - records/a-record-of-an-unknown-format.yaml
    name: a-record-of-an-unknown-format
    object: objects/a-member.yaml
  constraint: constraints/registering-in-a-misspelt-pool.yaml
  name: node-pool-exists-1
  template: ../../../templates/node-pool-exists.yaml
- cases:
  - assertions:
    - violations: 0
    inventory:
    - records/registering-in-a-misspelt-pool.yaml
    name: an-exempt-pool
    object: objects/an-orphan.yaml
  constraint: constraints/an-exempt-pool.yaml
  name: node-pool-exists-2
  template: ../../../templates/node-pool-exists.yaml
