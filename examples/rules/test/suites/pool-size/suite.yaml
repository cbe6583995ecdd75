# Generated from test/cases/pool-size.yaml by `yurtgate rule build`. Do not edit.
apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
tests:
- cases:
  - assertions:
    - violations: 1
    - message: ^Node till-51 cannot join pool store-berlin, which has reached its
        limit of 50\. Join another pool\.$
      violations: 1
    inventory:
    - records/joining-a-full-pool.yaml
    name: joining-a-full-pool
    object: objects/joining-a-full-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/taking-the-last-place.yaml
    name: taking-the-last-place
    object: objects/joining-a-full-pool.yaml
  - assertions:
    - violations: 1
    - message: ^Node till-51 cannot join pool store-berlin, which has reached its
        limit of 50\. Join another pool\.$
      violations: 1
    inventory:
    - records/joining-a-full-pool.yaml
    name: labelling-a-node-into-a-full-pool
    object: objects/labelling-a-node-into-a-full-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-member-s-kubelet-restarts.yaml
    name: a-member-s-kubelet-restarts
    object: objects/joining-a-full-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/joining-a-full-pool.yaml
    name: cordoning-a-member
    object: objects/cordoning-a-member.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool store-berlin has 52 nodes, and the limit is 50\. Move some
        to another pool, or exempt it\.$
      violations: 1
    inventory:
    - records/a-pool-over-the-limit.yaml
    name: a-pool-over-the-limit
    object: objects/a-pool-over-the-limit.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/joining-a-full-pool.yaml
    name: a-pool-at-the-limit
    object: objects/a-pool-over-the-limit.yaml
  constraint: constraints/joining-a-full-pool.yaml
  name: pool-size-1
  template: ../../../templates/pool-size.yaml
- cases:
  - assertions:
    - violations: 0
    inventory:
    - records/joining-a-full-pool.yaml
    name: an-exempt-pool
    object: objects/joining-a-full-pool.yaml
  constraint: constraints/an-exempt-pool.yaml
  name: pool-size-2
  template: ../../../templates/pool-size.yaml
