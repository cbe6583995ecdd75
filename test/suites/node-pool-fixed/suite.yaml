# Generated from test/cases/node-pool-fixed.yaml by `make generate`. Do not edit.
apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
tests:
- cases:
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot move from pool edge-a to edge-b\. Drain it, delete
        the Node, reset the host and join again\.$
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: a-relabel
    object: objects/a-relabel.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot move from pool edge-a to edge-b\. Drain it, delete
        the Node, reset the host and join again\.$
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: a-kubelet-relabels-through-status
    object: objects/a-kubelet-relabels-through-status.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot move from pool edge-a to edge-b\. Drain it, delete
        the Node, reset the host and join again\.$
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: a-relabel-by-the-legacy-label
    object: objects/a-relabel-by-the-legacy-label.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot move from pool edge-a to edge-b\. Drain it, delete
        the Node, reset the host and join again\.$
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: a-pool-label-that-overrides-the-legacy-one
    object: objects/a-pool-label-that-overrides-the-legacy-one.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot move from pool edge-a to edge-b\. Drain it, delete
        the Node, reset the host and join again\.$
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: a-release-that-uncovers-another-legacy-pool
    object: objects/a-release-that-uncovers-another-legacy-pool.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1 cannot leave pool edge-a: it is not cordoned\. Drain it,
        annotate it yurtgate\.io/released-from=<its pool>, then remove the label\.$'
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: removing-the-label
    object: objects/removing-the-label.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1 cannot leave pool edge-a: it is not marked as released\.
        Annotate it yurtgate\.io/released-from=<its pool>, then remove the label\.$'
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: emptying-the-label
    object: objects/emptying-the-label.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1 cannot leave pool edge-a: it is not cordoned\. Drain it,
        annotate it yurtgate\.io/released-from=<its pool>, then remove the label\.$'
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: removing-the-label-beside-a-legacy-one
    object: objects/removing-the-label-beside-a-legacy-one.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1 cannot leave pool edge-a: it is not cordoned\. Drain it,
        annotate it yurtgate\.io/released-from=<its pool>, then remove the label\.$'
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: removing-a-lone-legacy-label
    object: objects/removing-a-lone-legacy-label.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-relabel.yaml
    name: removing-a-spare-legacy-label
    object: objects/removing-a-spare-legacy-label.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-relabel.yaml
    name: openyurt-copies-the-legacy-label
    object: objects/openyurt-copies-the-legacy-label.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-relabel.yaml
    name: a-release
    object: objects/a-release.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1 cannot leave pool edge-a: it is not cordoned\. Drain it,
        annotate it yurtgate\.io/released-from=<its pool>, then remove the label\.$'
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: a-release-that-cordons-in-the-same-write
    object: objects/a-release-that-cordons-in-the-same-write.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1 cannot leave pool edge-a: it is being converted\. Wait for
        the conversion to end, then release it\.$'
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: a-release-during-conversion
    object: objects/a-release-during-conversion.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-relabel.yaml
    name: a-release-after-a-failed-conversion
    object: objects/a-release-after-a-failed-conversion.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1 cannot leave pool edge-a: a kubelet cannot release a node\.
        Have an administrator release it\.$'
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: a-release-by-the-kubelet
    object: objects/a-release-by-the-kubelet.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1 cannot leave pool edge-a: it is not marked as released\.
        Annotate it yurtgate\.io/released-from=<its pool>, then remove the label\.$'
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: a-release-with-another-pool-s-mark
    object: objects/a-release-with-another-pool-s-mark.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-relabel.yaml
    name: marking-ahead-of-the-release
    object: objects/marking-ahead-of-the-release.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot be marked as released from edge-b, a pool that it is
        not in\. Leave yurtgate\.io/released-from out, or name its pool\.$
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: a-false-mark
    object: objects/a-false-mark.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot be marked as released from edge-b, a pool that it is
        not in\. Leave yurtgate\.io/released-from out, or name its pool\.$
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: a-mark-on-a-node-in-no-pool
    object: objects/a-mark-on-a-node-in-no-pool.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1: a kubelet cannot set yurtgate\.io/released-from\. Have an
        administrator release the node\.$'
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: a-kubelet-sets-the-mark
    object: objects/a-kubelet-sets-the-mark.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1: a kubelet cannot set yurtgate\.io/released-from\. Have an
        administrator release the node\.$'
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: a-kubelet-registers-with-the-mark
    object: objects/a-kubelet-registers-with-the-mark.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-relabel.yaml
    name: a-restore-with-the-mark
    object: objects/a-restore-with-the-mark.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 is in no pool, so its annotation yurtgate\.io/released-from
        must stay\. It can go once the node rejoins pool edge-a\.$
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: erasing-a-released-node-s-mark
    object: objects/erasing-a-released-node-s-mark.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 is in no pool, so its annotation yurtgate\.io/released-from
        must stay\. It can go once the node rejoins pool edge-a\.$
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: rewriting-a-released-node-s-mark
    object: objects/rewriting-a-released-node-s-mark.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 was released from pool edge-a and cannot join edge-b\. Rejoin
        its pool, or delete the Node and register it again\.$
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: a-released-node-joins-another-pool
    object: objects/a-released-node-joins-another-pool.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 was released from pool edge-a and cannot join edge-b\. Rejoin
        its pool, or delete the Node and register it again\.$
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: a-released-node-takes-another-legacy-label
    object: objects/a-released-node-takes-another-legacy-label.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-relabel.yaml
    name: a-released-node-rejoins
    object: objects/a-released-node-rejoins.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-relabel.yaml
    name: the-mark-goes-after-the-rejoin
    object: objects/the-mark-goes-after-the-rejoin.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-relabel.yaml
    name: a-first-label
    object: objects/a-first-label.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 is in pool edge-a, but its label apps\.openyurt\.io/desired-nodepool
        says edge-b\. Remove that label\.$
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: a-legacy-label-that-newly-disagrees
    object: objects/a-legacy-label-that-newly-disagrees.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 is in pool edge-a, but its label apps\.openyurt\.io/desired-nodepool
        says edge-b\. Remove that label\.$
      violations: 1
    inventory:
    - records/registering-with-labels-that-disagree.yaml
    name: registering-with-labels-that-disagree
    object: objects/registering-with-labels-that-disagree.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-relabel.yaml
    name: cordoning-a-node-whose-labels-disagree
    object: objects/cordoning-a-node-whose-labels-disagree.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-relabel.yaml
    name: deleting-a-node-whose-labels-disagree
    object: objects/deleting-a-node-whose-labels-disagree.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot change or lose its label nodepool\.openyurt\.io/hostnetwork\.
        Keep it, or delete the Node and register it again\.$
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: removing-the-hostnetwork-label
    object: objects/removing-the-hostnetwork-label.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot change or lose its label nodepool\.openyurt\.io/hostnetwork\.
        Keep it, or delete the Node and register it again\.$
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: changing-the-hostnetwork-label
    object: objects/changing-the-hostnetwork-label.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-relabel.yaml
    name: adding-the-hostnetwork-label
    object: objects/adding-the-hostnetwork-label.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-relabel.yaml
    name: a-settled-node
    object: objects/a-settled-node.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1 is in pool edge-a but was seen in edge-b before\. It is a
        control-plane node: never delete or reset it\. Leave it as it is, or exempt
        it\.$'
      violations: 1
    inventory:
    - records/a-control-plane-node-seen-in-another-pool.yaml
    name: a-control-plane-node-seen-in-another-pool
    object: objects/a-control-plane-node-seen-in-another-pool.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 is in pool edge-a but was seen in edge-b before\. If the move
        was approved, exempt the node\. If not, drain it, delete the Node, reset the
        host and register it again\.$
      violations: 1
    inventory:
    - records/a-control-plane-node-seen-in-another-pool.yaml
    name: a-node-seen-in-another-pool
    object: objects/a-settled-node.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-control-plane-node-seen-in-another-pool.yaml
    name: a-moved-node-that-registered-again
    object: objects/a-moved-node-that-registered-again.yaml
  - assertions:
    - violations: 2
    - message: ^Node n1 is in pool edge-a but was released from edge-c\. If the move
        was approved, exempt the node\. If not, drain it, delete the Node, reset the
        host and register it again\.$
      violations: 1
    - message: ^Node n1 is in pool edge-a, but its label apps\.openyurt\.io/desired-nodepool
        says edge-b\. Remove that label\.$
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: labels-and-mark-that-disagree
    object: objects/labels-and-mark-that-disagree.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-relabel.yaml
    name: a-released-node
    object: objects/a-released-node.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/the-kubelet-of-a-member-with-a-stale-legacy-label-restarts.yaml
    name: the-kubelet-of-a-member-with-a-stale-legacy-label-restarts
    object: objects/registering-with-labels-that-disagree.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1 was released from pool edge-a and cannot join edge-b\. It
        is a control-plane node: never delete or reset it\. Leave it as it is, or
        exempt it\.$'
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: a-released-control-plane-node-joins-another-pool
    object: objects/a-released-control-plane-node-joins-another-pool.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1 cannot change or lose its label nodepool\.openyurt\.io/hostnetwork\.
        It is a control-plane node: never delete or reset it\. Leave it as it is,
        or exempt it\.$'
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: a-node-with-the-control-plane-taint-loses-the-hostnetwork-label
    object: objects/a-node-with-the-control-plane-taint-loses-the-hostnetwork-label.yaml
  constraint: constraints/a-relabel.yaml
  name: node-pool-fixed-1
  template: ../../../templates/node-pool-fixed.yaml
- cases:
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot move from pool a to b\. Drain it, delete the Node,
        reset the host and join again\.$
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: a-relabel-under-a-custom-key
    object: objects/a-relabel-under-a-custom-key.yaml
  constraint: constraints/a-relabel-under-a-custom-key.yaml
  name: node-pool-fixed-2
  template: ../../../templates/node-pool-fixed.yaml
- cases:
  - assertions:
    - violations: 0
    inventory:
    - records/a-relabel.yaml
    name: an-exempt-node
    object: objects/a-relabel.yaml
  constraint: constraints/an-exempt-node.yaml
  name: node-pool-fixed-3
  template: ../../../templates/node-pool-fixed.yaml
- cases:
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot move from pool edge-a to edge-b\. Drain it, delete
        the Node, reset the host and join again\.$
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: an-expired-exemption
    object: objects/a-relabel.yaml
  constraint: constraints/an-expired-exemption.yaml
  name: node-pool-fixed-4
  template: ../../../templates/node-pool-fixed.yaml
- cases:
  - assertions:
    - violations: 1
    - message: ^Node n1 cannot move from pool edge-a to edge-b\. Drain it, delete
        the Node, reset the host and join again\.$
      violations: 1
    inventory:
    - records/a-relabel.yaml
    name: an-exemption-for-the-target-pool
    object: objects/a-relabel.yaml
  constraint: constraints/an-exemption-for-the-target-pool.yaml
  name: node-pool-fixed-5
  template: ../../../templates/node-pool-fixed.yaml
- cases:
  - assertions:
    - violations: 0
    inventory:
    - records/a-relabel.yaml
    name: an-exempt-group-in-its-pool
    object: objects/a-relabel.yaml
  constraint: constraints/an-exempt-group-in-its-pool.yaml
  name: node-pool-fixed-6
  template: ../../../templates/node-pool-fixed.yaml
- cases:
  - assertions:
    - violations: 0
    inventory:
    - records/a-control-plane-node-seen-in-another-pool.yaml
    name: an-approved-move-excused-as-its-way-out-says
    object: objects/a-settled-node.yaml
  constraint: constraints/an-approved-move-excused-as-its-way-out-says.yaml
  name: node-pool-fixed-7
  template: ../../../templates/node-pool-fixed.yaml
- cases:
  - assertions:
    - violations: 0
    inventory:
    - records/a-control-plane-node-seen-in-another-pool.yaml
    name: moved-nodes-that-a-pattern-exempts
    object: objects/a-settled-node.yaml
  constraint: constraints/moved-nodes-that-a-pattern-exempts.yaml
  name: node-pool-fixed-8
  template: ../../../templates/node-pool-fixed.yaml
