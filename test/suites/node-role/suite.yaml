# Generated from test/cases/node-role.yaml by `make generate`. Do not edit.
apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
tests:
- cases:
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot be an edge worker in the Cloud pool cloud-a\. Register
        it in an Edge pool, or have the node itself set openyurt\.io/is-edge-worker=false\.$
      violations: 1
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: an-edge-worker-registers-in-a-cloud-pool
    object: objects/an-edge-worker-registers-in-a-cloud-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: a-cloud-node-registers-in-a-cloud-pool
    object: objects/a-cloud-node-registers-in-a-cloud-pool.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot be an edge worker in the Cloud pool cloud-a\. Register
        it in an Edge pool, or have the node itself set openyurt\.io/is-edge-worker=false\.$
      violations: 1
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: an-edge-worker-joins-a-cloud-pool
    object: objects/an-edge-worker-joins-a-cloud-pool.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot be an edge worker in the Cloud pool cloud-a\. Register
        it in an Edge pool, or have the node itself set openyurt\.io/is-edge-worker=false\.$
      violations: 1
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: a-cloud-node-becomes-an-edge-worker
    object: objects/a-cloud-node-becomes-an-edge-worker.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 has the label openyurt\.io/is-edge-worker="True"\. Set it
        to true or false, as the node itself; OpenYurt 1\.7 lets nobody else\.$
      violations: 1
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: a-label-in-capitals
    object: objects/a-label-in-capitals.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 has the label openyurt\.io/is-edge-worker=""\. Set it to true
        or false, as the node itself; OpenYurt 1\.7 lets nobody else\.$
      violations: 1
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: an-empty-label
    object: objects/an-empty-label.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: cordoning-a-node-with-a-bad-label
    object: objects/cordoning-a-node-with-a-bad-label.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: cordoning-an-edge-worker-in-a-cloud-pool
    object: objects/cordoning-an-edge-worker-in-a-cloud-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: deleting-it
    object: objects/deleting-it.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: a-pool-with-no-record
    object: objects/a-pool-with-no-record.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 has the label openyurt\.io/is-edge-worker="1"\. Set it to
        true or false, as the node itself; OpenYurt 1\.7 lets nobody else\.$
      violations: 1
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: a-bad-label
    object: objects/a-bad-label.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot be an edge worker in the Cloud pool cloud-a\. Register
        it in an Edge pool, or have the node itself set openyurt\.io/is-edge-worker=false\.$
      violations: 1
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: an-edge-worker-in-a-cloud-pool
    object: objects/an-edge-worker-in-a-cloud-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/the-kubelet-of-an-edge-worker-in-a-cloud-pool-restarts.yaml
    name: the-kubelet-of-an-edge-worker-in-a-cloud-pool-restarts
    object: objects/an-edge-worker-registers-in-a-cloud-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/the-kubelet-of-a-node-with-a-bad-label-restarts.yaml
    name: the-kubelet-of-a-node-with-a-bad-label-restarts
    object: objects/the-kubelet-of-a-node-with-a-bad-label-restarts.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot be an edge worker in the Cloud pool cloud-a\. Register
        it in an Edge pool, or have the node itself set openyurt\.io/is-edge-worker=false\.$
      violations: 1
    inventory:
    - records/the-kubelet-of-a-node-with-a-bad-label-restarts.yaml
    name: an-edge-worker-moves-to-a-cloud-pool-by-registering-again
    object: objects/an-edge-worker-registers-in-a-cloud-pool.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1 is a control-plane node, so it cannot join the Edge pool
        edge-a: OpenYurt would convert it\. Leave it in no pool, or use a Cloud pool\.$'
      violations: 1
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: a-control-plane-node-joins-an-edge-pool
    object: objects/a-control-plane-node-joins-an-edge-pool.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1 is a control-plane node, so it cannot join the Edge pool
        edge-a: OpenYurt would convert it\. Leave it in no pool, or use a Cloud pool\.$'
      violations: 1
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: a-control-plane-node-is-created-in-an-edge-pool-by-the-older-labels
    object: objects/a-control-plane-node-is-created-in-an-edge-pool-by-the-older-labels.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: a-control-plane-node-joins-a-cloud-pool
    object: objects/a-control-plane-node-joins-a-cloud-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: kubeadm-marks-a-node-that-has-registered-in-an-edge-pool
    object: objects/kubeadm-marks-a-node-that-has-registered-in-an-edge-pool.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 is a control-plane node in the Edge pool edge-a, where OpenYurt
        1\.7 converts it\. Release it on 1\.7, or exempt it\. Do not delete or reset
        it\.$
      violations: 1
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: a-control-plane-node-in-an-edge-pool
    object: objects/a-control-plane-node-in-an-edge-pool.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1 is a control-plane node, so it cannot join the Edge pool
        edge-a: OpenYurt would convert it\. Leave it in no pool, or use a Cloud pool\.$'
      violations: 1
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: a-node-with-only-the-control-plane-taint-joins-an-edge-pool
    object: objects/a-node-with-only-the-control-plane-taint-joins-an-edge-pool.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1 is a control-plane node, so it cannot join the Edge pool
        edge-a: OpenYurt would convert it\. Leave it in no pool\.$'
      violations: 1
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: a-released-control-plane-node-rejoins-its-edge-pool
    object: objects/a-released-control-plane-node-rejoins-its-edge-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/an-edge-worker-registers-where-the-record-is-of-a-deleted-cloud-pool.yaml
    name: an-edge-worker-registers-where-the-record-is-of-a-deleted-cloud-pool
    object: objects/an-edge-worker-registers-in-a-cloud-pool.yaml
  constraint: constraints/an-edge-worker-registers-in-a-cloud-pool.yaml
  name: node-role-1
  template: ../../../templates/node-role.yaml
- cases:
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot be an edge worker in the Cloud pool cloud-a\. Register
        it in an Edge pool, or have the node itself set example\.com/is-edge-worker=false\.$
      violations: 1
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: an-edge-worker-under-another-label
    object: objects/an-edge-worker-under-another-label.yaml
  constraint: constraints/an-edge-worker-under-another-label.yaml
  name: node-role-2
  template: ../../../templates/node-role.yaml
- cases:
  - assertions:
    - violations: 0
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: a-conversion-ends
    object: objects/a-conversion-ends.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: a-revert-ends
    object: objects/a-revert-ends.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1: kubernetes-admin may not change the label openyurt\.io/is-edge-worker\.
        Leave that to the node, or to one of this constraint''s writers\.$'
      violations: 1
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: a-change-by-someone-else
    object: objects/a-change-by-someone-else.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: a-change-by-the-node
    object: objects/a-change-by-the-node.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1: system:node:n2 may not change the label openyurt\.io/is-edge-worker\.
        Leave that to the node, or to one of this constraint''s writers\.$'
      violations: 1
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: a-change-by-another-node
    object: objects/a-change-by-another-node.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: a-change-by-a-listed-group
    object: objects/a-change-by-a-listed-group.yaml
  constraint: constraints/a-conversion-ends.yaml
  name: node-role-3
  template: ../../../templates/node-role.yaml
- cases:
  - assertions:
    - violations: 0
    inventory:
    - records/an-edge-worker-registers-in-a-cloud-pool.yaml
    name: an-exempt-node
    object: objects/a-bad-label.yaml
  constraint: constraints/an-exempt-node.yaml
  name: node-role-4
  template: ../../../templates/node-role.yaml
