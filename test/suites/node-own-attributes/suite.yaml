# Generated from test/cases/node-own-attributes.yaml by `make generate`. Do not edit.
apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
tests:
- cases:
  - assertions:
    - violations: 1
    - message: '^Node n1: its own label tier is not on record yet, so its pool cannot
        take it over\. The pool''s status and other nodes wait for yurtgate-sync to
        record it; if this lasts, check that it runs\.$'
      violations: 1
    name: taking-over-a-label-that-is-not-on-record
    object: objects/taking-over-a-label-that-is-not-on-record.yaml
  - assertions:
    - violations: 0
    name: taking-over-a-recorded-label
    object: objects/taking-over-a-recorded-label.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1: its own label tier is not on record yet, so its pool cannot
        take it over\. The pool''s status and other nodes wait for yurtgate-sync to
        record it; if this lasts, check that it runs\.$'
      violations: 1
    name: taking-over-an-equal-label
    object: objects/taking-over-an-equal-label.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1: its own label tier is not on record yet, so its pool cannot
        take it over\. The pool''s status and other nodes wait for yurtgate-sync to
        record it; if this lasts, check that it runs\.$'
      violations: 1
    name: a-record-of-an-older-value
    object: objects/a-record-of-an-older-value.yaml
  - assertions:
    - violations: 0
    name: an-unreadable-record-lets-the-pool-through
    object: objects/an-unreadable-record-lets-the-pool-through.yaml
  - assertions:
    - violations: 0
    name: a-key-that-the-node-lacks
    object: objects/a-key-that-the-node-lacks.yaml
  - assertions:
    - violations: 0
    name: the-pool-changes-its-own-value
    object: objects/the-pool-changes-its-own-value.yaml
  - assertions:
    - violations: 2
    - message: '^Node n1: its own annotation owner is not on record yet, so its pool
        cannot take it over\. The pool''s status and other nodes wait for yurtgate-sync
        to record it; if this lasts, check that it runs\.$'
      violations: 1
    - message: '^Node n1: its own taint gpu:NoSchedule is not on record yet, so its
        pool cannot take it over\. The pool''s status and other nodes wait for yurtgate-sync
        to record it; if this lasts, check that it runs\.$'
      violations: 1
    name: an-annotation-and-a-taint
    object: objects/an-annotation-and-a-taint.yaml
  - assertions:
    - violations: 0
    name: a-recorded-taint-without-a-value
    object: objects/a-recorded-taint-without-a-value.yaml
  - assertions:
    - violations: 0
    name: a-taint-of-another-effect
    object: objects/a-taint-of-another-effect.yaml
  - assertions:
    - violations: 0
    name: the-controller-records-a-value
    object: objects/the-controller-records-a-value.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1: only yurtgate-sync changes the annotation yurtgate\.io/own-attributes\.
        Leave it as it is\.$'
      violations: 1
    name: an-administrator-erases-the-record
    object: objects/an-administrator-erases-the-record.yaml
  - assertions:
    - violations: 0
    name: an-administrator-repairs-an-unreadable-record
    object: objects/an-administrator-repairs-an-unreadable-record.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1: a kubelet cannot write the annotation yurtgate\.io/own-attributes\.
        Leave it as it is\.$'
      violations: 1
    name: a-kubelet-forges-the-record
    object: objects/a-kubelet-forges-the-record.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1: a kubelet cannot write the annotation nodepool\.openyurt\.io/previous-attributes\.
        Leave it as it is\.$'
      violations: 1
    name: a-kubelet-registers-with-claims
    object: objects/a-kubelet-registers-with-claims.yaml
  - assertions:
    - violations: 0
    name: a-restore-from-backup
    object: objects/a-restore-from-backup.yaml
  - assertions:
    - violations: 0
    name: a-heartbeat
    object: objects/a-heartbeat.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 is in pool edge-a, so its annotation nodepool\.openyurt\.io/previous-attributes
        must stay, and stay readable\. Keep it; it goes when the node is released\.$
      violations: 1
    name: removing-a-member-s-claims
    object: objects/removing-a-member-s-claims.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 is in pool edge-a, so its annotation nodepool\.openyurt\.io/previous-attributes
        must stay, and stay readable\. Keep it; it goes when the node is released\.$
      violations: 1
    name: garbling-a-member-s-claims
    object: objects/garbling-a-member-s-claims.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 would keep its pool's label tier while nodepool\.openyurt\.io/previous-attributes
        stops listing it, and could lose its own value\. Leave that annotation as
        it is\.$
      violations: 1
    name: emptying-a-member-s-claims
    object: objects/emptying-a-member-s-claims.yaml
  - assertions:
    - violations: 0
    name: the-pool-drops-a-key
    object: objects/the-pool-drops-a-key.yaml
  - assertions:
    - violations: 0
    name: the-pool-drops-a-key-that-openyurt-s-webhook-puts-back
    object: objects/the-pool-drops-a-key-that-openyurt-s-webhook-puts-back.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 would keep its pool's label tier while nodepool\.openyurt\.io/previous-attributes
        stops listing it, and could lose its own value\. Leave that annotation as
        it is\.$
      violations: 1
    name: removing-a-released-node-s-claims-before-its-own-value-is-back
    object: objects/removing-a-released-node-s-claims-before-its-own-value-is-back.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 would keep its pool's label tier while nodepool\.openyurt\.io/previous-attributes
        stops listing it, and could lose its own value\. Leave that annotation as
        it is\.$
      violations: 1
    name: rewriting-a-released-node-s-claim
    object: objects/rewriting-a-released-node-s-claim.yaml
  - assertions:
    - violations: 0
    name: cleaning-a-released-node-by-hand
    object: objects/cleaning-a-released-node-by-hand.yaml
  - assertions:
    - violations: 1
    - message: '^Node n1: its annotation nodepool\.openyurt\.io/previous-attributes
        must stay readable\. Leave it as it is\.$'
      violations: 1
    name: garbling-a-released-node-s-claims
    object: objects/garbling-a-released-node-s-claims.yaml
  - assertions:
    - violations: 0
    name: repairing-unreadable-claims
    object: objects/repairing-unreadable-claims.yaml
  - assertions:
    - violations: 0
    name: removing-a-released-node-s-claims
    object: objects/removing-a-released-node-s-claims.yaml
  - assertions:
    - violations: 1
    - message: ^Node n1 is in no pool but still carries a pool's attributes\. yurtgate-sync
        cleans released nodes\. Otherwise remove what nodepool\.openyurt\.io/previous-attributes
        lists and then that annotation\.$
      violations: 1
    name: attributes-left-on-a-released-node
    object: objects/attributes-left-on-a-released-node.yaml
  - assertions:
    - violations: 0
    name: empty-claims-on-a-released-node
    object: objects/empty-claims-on-a-released-node.yaml
  - assertions:
    - violations: 2
    - message: ^Node n1 has an unreadable annotation nodepool\.openyurt\.io/previous-attributes\.
        Rewrite it as a JSON object of labels, annotations and taints\.$
      violations: 1
    - message: ^Node n1 has an unreadable annotation yurtgate\.io/own-attributes\.
        Rewrite it as a JSON object of labels, annotations and taints\.$
      violations: 1
    name: unreadable-annotations
    object: objects/unreadable-annotations.yaml
  - assertions:
    - violations: 0
    name: a-member-with-a-record
    object: objects/a-member-with-a-record.yaml
  - assertions:
    - violations: 0
    name: the-pool-drops-the-type-label-which-openyurt-1-4-puts-back
    object: objects/the-pool-drops-the-type-label-which-openyurt-1-4-puts-back.yaml
  - assertions:
    - violations: 0
    name: the-pool-changes-the-second-of-two-equal-taints
    object: objects/the-pool-changes-the-second-of-two-equal-taints.yaml
  constraint: constraints/taking-over-a-label-that-is-not-on-record.yaml
  name: node-own-attributes-1
  template: ../../../templates/node-own-attributes.yaml
- cases:
  - assertions:
    - violations: 0
    name: an-exempt-pool
    object: objects/taking-over-a-label-that-is-not-on-record.yaml
  constraint: constraints/an-exempt-pool.yaml
  name: node-own-attributes-2
  template: ../../../templates/node-own-attributes.yaml
