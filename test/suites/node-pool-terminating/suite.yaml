# Generated from test/cases/node-pool-terminating.yaml by `make generate`. Do not edit.
apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
tests:
- cases:
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot join pool edge-a, which is being deleted\. Join another
        pool, or wait until it is gone and create it again\.$
      violations: 1
    inventory:
    - records/registering-in-a-terminating-pool.yaml
    name: registering-in-a-terminating-pool
    object: objects/registering-in-a-terminating-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/registering-in-a-terminating-pool.yaml
    name: registering-in-another-pool
    object: objects/registering-in-another-pool.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot join pool edge-a, which is being deleted\. Join another
        pool, or wait until it is gone and create it again\.$
      violations: 1
    inventory:
    - records/registering-in-a-terminating-pool.yaml
    name: rejoining-a-terminating-pool
    object: objects/rejoining-a-terminating-pool.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot join pool edge-a, which is being deleted\. Join another
        pool, or wait until it is gone and create it again\.$
      violations: 1
    inventory:
    - records/registering-in-a-terminating-pool.yaml
    name: joining-by-the-legacy-label
    object: objects/joining-by-the-legacy-label.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/registering-in-a-terminating-pool.yaml
    name: cordoning-a-member
    object: objects/cordoning-a-member.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/registering-in-a-terminating-pool.yaml
    name: deleting-a-member
    object: objects/deleting-a-member.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/registering-in-a-terminating-pool.yaml
    name: a-pool-with-no-record
    object: objects/a-pool-with-no-record.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/registering-in-a-terminating-pool.yaml
    name: a-member
    object: objects/a-member.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot join pool edge-a, which is being deleted\. Join another
        pool, or wait until it is gone and create it again\.$
      violations: 1
    inventory:
    - records/a-closure-that-the-controller-keeps-up.yaml
    name: a-closure-that-the-controller-keeps-up
    object: objects/an-exempt-node.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-closure-that-has-lapsed.yaml
    name: a-closure-that-has-lapsed
    object: objects/an-exempt-node.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-member-s-kubelet-restarts.yaml
    name: a-member-s-kubelet-restarts
    object: objects/registering-in-a-terminating-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-released-node-s-kubelet-restarts.yaml
    name: a-released-node-s-kubelet-restarts
    object: objects/registering-in-a-terminating-pool.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot join pool edge-a, which is being deleted\. Join another
        pool, or wait until it is gone and create it again\.$
      violations: 1
    inventory:
    - records/a-released-node-registers-in-a-pool-that-is-about-to-go.yaml
    name: a-released-node-registers-in-a-pool-that-is-about-to-go
    object: objects/registering-in-a-terminating-pool.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot join pool edge-a, which is being deleted\. Join another
        pool, or wait until it is gone and create it again\.$
      violations: 1
    inventory:
    - records/another-pool-s-member-registers.yaml
    name: another-pool-s-member-registers
    object: objects/registering-in-a-terminating-pool.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot join pool edge-a, which is being deleted\. Join another
        pool, or wait until it is gone and create it again\.$
      violations: 1
    inventory:
    - records/a-released-node-is-labelled-back-into-a-held-pool.yaml
    name: a-released-node-is-labelled-back-into-a-held-pool
    object: objects/a-released-node-is-labelled-back-into-a-held-pool.yaml
  constraint: constraints/registering-in-a-terminating-pool.yaml
  name: node-pool-terminating-1
  template: ../../../templates/node-pool-terminating.yaml
- cases:
  - assertions:
    - violations: 0
    inventory:
    - records/registering-in-a-terminating-pool.yaml
    name: an-exempt-node
    object: objects/an-exempt-node.yaml
  constraint: constraints/an-exempt-node.yaml
  name: node-pool-terminating-2
  template: ../../../templates/node-pool-terminating.yaml
