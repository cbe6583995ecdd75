# Generated from test/cases/node-yurthub.yaml by `make generate`. Do not edit.
apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
tests:
- cases:
  - assertions:
    - violations: 1
    - message: ^Node n1 in pool cloud-a has no yurthub pod\. Drain it, then run yurtgate
        node convert\.$
      violations: 1
    inventory:
    - records/a-cloud-node-without-yurthub.yaml
    name: a-cloud-node-without-yurthub
    object: objects/a-cloud-node-without-yurthub.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-cloud-node-without-yurthub.yaml
    name: a-converted-edge-node
    object: objects/a-converted-edge-node.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-cloud-node-with-its-pod.yaml
    name: a-cloud-node-with-its-pod
    object: objects/a-cloud-node-without-yurthub.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-cloud-node-without-yurthub.yaml
    name: a-cloud-node-joined-by-yurtadm
    object: objects/a-cloud-node-joined-by-yurtadm.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/pods-were-not-looked-for.yaml
    name: pods-were-not-looked-for
    object: objects/a-cloud-node-without-yurthub.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-pool-too-large-to-list.yaml
    name: a-pool-too-large-to-list
    object: objects/a-cloud-node-without-yurthub.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 is in the Edge pool edge-a but is not an edge worker and is
        not being converted\. Drain it, then run yurtgate node convert\.$
      violations: 1
    inventory:
    - records/a-cloud-node-without-yurthub.yaml
    name: an-edge-member-that-was-never-converted
    object: objects/an-edge-member-that-was-never-converted.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-cloud-node-without-yurthub.yaml
    name: a-conversion-under-way
    object: objects/a-conversion-under-way.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 reports ConvertFailed\. Read the log of its conversion Job
        and fix the cause\. Then drain the node and delete the Job to try again\.$
      violations: 1
    inventory:
    - records/a-cloud-node-without-yurthub.yaml
    name: a-failed-conversion
    object: objects/a-failed-conversion.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 reports RevertFailed\. Read the log of its conversion Job
        and fix the cause\. Then drain the node and delete the Job to try again\.$
      violations: 1
    inventory:
    - records/a-cloud-node-without-yurthub.yaml
    name: a-failed-revert
    object: objects/a-failed-revert.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 runs yurthub with --working-mode=edge, but pool cloud-a needs
        cloud\. Drain it, reset the host and join again with that node type\.$
      violations: 1
    inventory:
    - records/edge-mode-in-a-cloud-pool.yaml
    name: edge-mode-in-a-cloud-pool
    object: objects/a-cloud-node-joined-by-yurtadm.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1 runs yurthub with --working-mode=edge, but pool cloud-a needs
        cloud\. It is a control-plane node: never delete or reset it\. Leave it as
        it is, or exempt it\.$'
      violations: 1
    inventory:
    - records/edge-mode-in-a-cloud-pool.yaml
    name: edge-mode-on-a-control-plane-node
    object: objects/edge-mode-on-a-control-plane-node.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 runs yurthub with --working-mode=cloud, but pool edge-a needs
        edge\. Drain it, reset the host and join again with that node type\.$
      violations: 1
    inventory:
    - records/cloud-mode-in-an-edge-pool.yaml
    name: cloud-mode-in-an-edge-pool
    object: objects/cloud-mode-in-an-edge-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-cloud-node-without-yurthub.yaml
    name: a-request
    object: objects/a-request.yaml
  constraint: constraints/a-cloud-node-without-yurthub.yaml
  name: node-yurthub-1
  template: ../../../templates/node-yurthub.yaml
- cases:
  - assertions:
    - violations: 1
    - message: ^Node n1 in pool edge-a has no yurthub pod\. Drain it, then run yurtgate
        node convert\.$
      violations: 1
    inventory:
    - records/a-cloud-node-without-yurthub.yaml
    name: a-required-pod-is-missing
    object: objects/cloud-mode-in-an-edge-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-required-pod-is-there.yaml
    name: a-required-pod-is-there
    object: objects/cloud-mode-in-an-edge-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-cloud-node-without-yurthub.yaml
    name: a-control-plane-node-in-an-edge-pool-is-not-to-be-converted
    object: objects/a-control-plane-node-in-an-edge-pool-is-not-to-be-converted.yaml
  constraint: constraints/a-required-pod-is-missing.yaml
  name: node-yurthub-2
  template: ../../../templates/node-yurthub.yaml
- cases:
  - assertions:
    - violations: 0
    inventory:
    - records/a-cloud-node-without-yurthub.yaml
    name: an-exempt-pool
    object: objects/a-cloud-node-without-yurthub.yaml
  constraint: constraints/an-exempt-pool.yaml
  name: node-yurthub-3
  template: ../../../templates/node-yurthub.yaml
