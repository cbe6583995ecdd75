# Generated from test/cases/node-pool-required.yaml by `make generate`. Do not edit.
apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
tests:
- cases:
  - assertions:
    - violations: 1
    - message: ^Node n1 registers in no pool\. Give it the label apps\.openyurt\.io/nodepool
        \(yurtadm join --nodepool-name\)\.$
      violations: 1
    name: registering-in-no-pool
    object: objects/registering-in-no-pool.yaml
  - assertions:
    - violations: 0
    name: registering-in-a-pool
    object: objects/registering-in-a-pool.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 registers in no pool\. Give it the label apps\.openyurt\.io/nodepool
        \(yurtadm join --nodepool-name\)\.$
      violations: 1
    name: registering-with-an-empty-label
    object: objects/registering-with-an-empty-label.yaml
  - assertions:
    - violations: 0
    name: registering-by-the-legacy-label
    object: objects/registering-by-the-legacy-label.yaml
  - assertions:
    - violations: 0
    name: cordoning-a-node-in-no-pool
    object: objects/cordoning-a-node-in-no-pool.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 is in no pool\. Label it apps\.openyurt\.io/nodepool=<pool>
        once it is drained, or exempt it\.$
      violations: 1
    name: a-node-with-no-labels
    object: objects/a-node-with-no-labels.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 is in no pool\. Label it apps\.openyurt\.io/nodepool=edge-a
        once it is drained, or exempt it\.$
      violations: 1
    name: a-released-node
    object: objects/a-released-node.yaml
  - assertions:
    - violations: 0
    name: a-member
    object: objects/a-member.yaml
  - assertions:
    - violations: 0
    name: a-control-plane-node
    object: objects/a-control-plane-node.yaml
  - assertions:
    - violations: 0
    name: a-control-plane-node-by-the-older-label
    object: objects/a-control-plane-node-by-the-older-label.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/the-kubelet-of-a-node-that-was-labelled-into-its-pool-restarts.yaml
    name: the-kubelet-of-a-node-that-was-labelled-into-its-pool-restarts
    object: objects/registering-in-no-pool.yaml
  constraint: constraints/registering-in-no-pool.yaml
  name: node-pool-required-1
  template: ../../../templates/node-pool-required.yaml
- cases:
  - assertions:
    - violations: 0
    name: an-exempt-node
    object: objects/an-exempt-node.yaml
  constraint: constraints/an-exempt-node.yaml
  name: node-pool-required-2
  template: ../../../templates/node-pool-required.yaml
