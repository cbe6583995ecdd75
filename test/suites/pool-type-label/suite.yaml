# Generated from test/cases/pool-type-label.yaml by `make generate`. Do not edit.
apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
tests:
- cases:
  - assertions:
    - violations: 1
    - message: ^NodePool edge-a is of type Edge, but its label nodepool\.openyurt\.io/type
        says "cloud"\. Set it to edge\.$
      violations: 1
    name: a-false-label
    object: objects/a-false-label.yaml
  - assertions:
    - violations: 0
    name: a-new-pool-without-the-label
    object: objects/a-new-pool-without-the-label.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool edge-a is of type Edge, but its label nodepool\.openyurt\.io/type
        says "Edge"\. Set it to edge\.$
      violations: 1
    name: a-label-in-capitals-in-v1beta1
    object: objects/a-label-in-capitals-in-v1beta1.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool edge-a is of type Edge, but its label nodepool\.openyurt\.io/type
        says ""\. Set it to edge\.$
      violations: 1
    name: an-empty-label-in-v1alpha1
    object: objects/an-empty-label-in-v1alpha1.yaml
  - assertions:
    - violations: 0
    name: an-absent-type-is-edge
    object: objects/an-absent-type-is-edge.yaml
  - assertions:
    - violations: 0
    name: a-cloud-pool
    object: objects/a-cloud-pool.yaml
  - assertions:
    - violations: 0
    name: removing-the-label
    object: objects/removing-the-label.yaml
  - assertions:
    - violations: 0
    name: annotating-a-mislabelled-pool
    object: objects/annotating-a-mislabelled-pool.yaml
  - assertions:
    - violations: 0
    name: repairing-the-label
    object: objects/repairing-the-label.yaml
  - assertions:
    - violations: 0
    name: deleting-a-mislabelled-pool
    object: objects/deleting-a-mislabelled-pool.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool edge-a is of type Cloud, but its label nodepool\.openyurt\.io/type
        says "edge"\. Set it to cloud\.$
      violations: 1
    name: a-wrong-label
    object: objects/a-wrong-label.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool edge-a has no type label, so selectors miss it\. Label it
        nodepool\.openyurt\.io/type=edge\.$
      violations: 1
    name: a-missing-label
    object: objects/a-missing-label.yaml
  - assertions:
    - violations: 0
    name: a-manifest-without-the-label
    object: objects/a-manifest-without-the-label.yaml
  - assertions:
    - violations: 0
    name: a-right-label
    object: objects/a-right-label.yaml
  constraint: constraints/a-false-label.yaml
  name: pool-type-label-1
  template: ../../../templates/pool-type-label.yaml
- cases:
  - assertions:
    - violations: 0
    name: an-exempt-pool
    object: objects/a-missing-label.yaml
  constraint: constraints/an-exempt-pool.yaml
  name: pool-type-label-2
  template: ../../../templates/pool-type-label.yaml
