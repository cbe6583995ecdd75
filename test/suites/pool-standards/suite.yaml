# Generated from test/cases/pool-standards.yaml by `make generate`. Do not edit.
apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
tests:
- cases:
  - assertions:
    - violations: 0
    inventory:
    - records/creating-a-pool-that-keeps-them-all.yaml
    name: creating-a-pool-that-keeps-them-all
    object: objects/creating-a-pool-that-keeps-them-all.yaml
  - assertions:
    - violations: 4
    - message: ^NodePool store-2x has a name that does not fit store-\[0-9\]\+\. Choose
        one that does, or exempt the pool\.$
      violations: 1
    - message: ^NodePool store-2x has the label cost-centre="12345", which does not
        fit \[0-9\]\{4\}\. Set a value that does\.$
      violations: 1
    - message: ^NodePool store-2x lacks the label owner\. Set it in metadata\.labels\.$
      violations: 1
    - message: ^NodePool store-2x has hostNetwork, and is not among the constraint's
        hostNetworkPools\. Add it there, or create the pool without\.$
      violations: 1
    inventory:
    - records/creating-a-pool-that-keeps-them-all.yaml
    name: creating-a-pool-that-breaks-them-all
    object: objects/creating-a-pool-that-breaks-them-all.yaml
  - assertions:
    - violations: 4
    - message: ^NodePool store-2x has a name that does not fit store-\[0-9\]\+\. Choose
        one that does, or exempt the pool\.$
      violations: 1
    - message: ^NodePool store-2x has the label cost-centre="12345", which does not
        fit \[0-9\]\{4\}\. Set a value that does\.$
      violations: 1
    - message: ^NodePool store-2x lacks the label owner\. Set it in metadata\.labels\.$
      violations: 1
    - message: ^NodePool store-2x has hostNetwork, and is not among the constraint's
        hostNetworkPools\. Add it there, or create the pool without\.$
      violations: 1
    inventory:
    - records/creating-a-pool-that-keeps-them-all.yaml
    name: a-stored-pool-that-breaks-them-all
    object: objects/a-stored-pool-that-breaks-them-all.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/creating-a-pool-that-keeps-them-all.yaml
    name: repairing-one-breach-of-that-pool
    object: objects/repairing-one-breach-of-that-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/creating-a-pool-that-keeps-them-all.yaml
    name: deleting-that-pool
    object: objects/deleting-that-pool.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool store-2 lacks the label cost-centre\. Set it in metadata\.labels\.$
      violations: 1
    inventory:
    - records/creating-a-pool-that-keeps-them-all.yaml
    name: dropping-a-required-label
    object: objects/dropping-a-required-label.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/creating-a-pool-that-keeps-them-all.yaml
    name: a-listed-pool-has-hostnetwork
    object: objects/a-listed-pool-has-hostnetwork.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/creating-a-pool-that-keeps-them-all.yaml
    name: a-pool-at-its-limit
    object: objects/a-pool-at-its-limit.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool store-2 has 3 nodes, and the limit is 2\. Raise maxNodes
        or exempt the pool, or move some nodes to another\.$
      violations: 1
    inventory:
    - records/a-pool-over-its-limit.yaml
    name: a-pool-over-its-limit
    object: objects/a-pool-at-its-limit.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-pool-over-its-limit.yaml
    name: editing-a-pool-over-its-limit
    object: objects/editing-a-pool-over-its-limit.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot join pool store-2, which has reached its limit of 2
        nodes\. Join another pool, or raise maxNodes\.$
      violations: 1
    inventory:
    - records/creating-a-pool-that-keeps-them-all.yaml
    name: joining-a-full-pool
    object: objects/joining-a-full-pool.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot join pool store-2, which has reached its limit of 2
        nodes\. Join another pool, or raise maxNodes\.$
      violations: 1
    inventory:
    - records/creating-a-pool-that-keeps-them-all.yaml
    name: labelling-a-node-into-a-full-pool
    object: objects/labelling-a-node-into-a-full-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/taking-the-last-place.yaml
    name: taking-the-last-place
    object: objects/joining-a-full-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-pool-over-its-limit.yaml
    name: a-member-of-a-pool-over-its-limit-restarts-its-kubelet
    object: objects/joining-a-full-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-pool-over-its-limit.yaml
    name: cordoning-that-member
    object: objects/cordoning-that-member.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-pool-over-its-limit.yaml
    name: that-member-is-not-reported-on-its-own
    object: objects/that-member-is-not-reported-on-its-own.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/creating-a-pool-that-keeps-them-all.yaml
    name: a-move-tries-the-join-of-a-full-pool-s-own-member
    object: objects/a-move-tries-the-join-of-a-full-pool-s-own-member.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot join pool store-2, which has reached its limit of 2
        nodes\. Join another pool, or raise maxNodes\.$
      violations: 1
    inventory:
    - records/creating-a-pool-that-keeps-them-all.yaml
    name: a-real-join-bears-that-mark
    object: objects/a-real-join-bears-that-mark.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot join pool store-2, which has reached its limit of 2
        nodes\. Join another pool, or raise maxNodes\.$
      violations: 1
    inventory:
    - records/taking-the-last-place.yaml
    name: a-move-has-given-the-last-place-to-another-node
    object: objects/a-move-has-given-the-last-place-to-another-node.yaml
  - assertions:
    - violations: 0
    name: joining-a-pool-that-has-no-record-yet
    object: objects/joining-a-full-pool.yaml
  constraint: constraints/creating-a-pool-that-keeps-them-all.yaml
  name: pool-standards-1
  template: ../../../templates/pool-standards.yaml
- cases:
  - assertions:
    - violations: 0
    inventory:
    - records/creating-a-pool-that-keeps-them-all.yaml
    name: that-pool-is-exempt
    object: objects/creating-a-pool-that-breaks-them-all.yaml
  constraint: constraints/that-pool-is-exempt.yaml
  name: pool-standards-2
  template: ../../../templates/pool-standards.yaml
- cases:
  - assertions:
    - violations: 0
    inventory:
    - records/creating-a-pool-that-keeps-them-all.yaml
    name: no-standard-is-set
    object: objects/creating-a-pool-that-breaks-them-all.yaml
  constraint: constraints/no-standard-is-set.yaml
  name: pool-standards-3
  template: ../../../templates/pool-standards.yaml
- cases:
  - assertions:
    - violations: 1
    - message: ^NodePool store-1 has hostNetwork, and is not among the constraint's
        hostNetworkPools\. Add it there, or create the pool without\.$
      violations: 1
    inventory:
    - records/creating-a-pool-that-keeps-them-all.yaml
    name: an-empty-list-allows-no-hostnetwork-in-an-old-version-s-annotation
    object: objects/an-empty-list-allows-no-hostnetwork-in-an-old-version-s-annotation.yaml
  constraint: constraints/an-empty-list-allows-no-hostnetwork-in-an-old-version-s-annotation.yaml
  name: pool-standards-4
  template: ../../../templates/pool-standards.yaml
