# Generated from test/cases/pool-occupied.yaml by `make generate`. Do not edit.
apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
tests:
- cases:
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a cannot be deleted: it has 12 nodes \(n1, n10, n11
        and 9 more\)\. Move or release its nodes first\.$'
      violations: 1
    inventory:
    - records/deleting-a-pool-with-nodes.yaml
    name: deleting-a-pool-with-nodes
    object: objects/deleting-a-pool-with-nodes.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/deleting-an-empty-pool.yaml
    name: deleting-an-empty-pool
    object: objects/deleting-a-pool-with-nodes.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a cannot be deleted: it has 1 node \(n1\)\. Move or
        release its nodes first\.$'
      violations: 1
    inventory:
    - records/deleting-through-v1beta1.yaml
    name: deleting-through-v1beta1
    object: objects/deleting-through-v1beta1.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a cannot be deleted: it has 2 nodes \(n1, n2\)\. Move
        or release its nodes first\.$'
      violations: 1
    inventory:
    - records/deleting-through-v1alpha1.yaml
    name: deleting-through-v1alpha1
    object: objects/deleting-through-v1alpha1.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a cannot be deleted: it has 3 nodes \(ip-10-0-0-1\.very-long-d~long-domain\.example\.com,
        ip-10-0-0-2\.very-long-d~long-domain\.example\.com, ip-10-0-0-3\.very-long-d~long-domain\.example\.com\)\.
        Move or release its nodes first\.$'
      violations: 1
    inventory:
    - records/long-names.yaml
    name: long-names
    object: objects/deleting-a-pool-with-nodes.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a cannot be deleted: Gatekeeper has no membership record
        of it\. If the pool is new, wait a moment\. Otherwise check yurtgate-sync
        and the SyncSet\.$'
      violations: 1
    name: no-record
    object: objects/deleting-a-pool-with-nodes.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a cannot be deleted: Gatekeeper has no membership record
        of it\. If the pool is new, wait a moment\. Otherwise check yurtgate-sync
        and the SyncSet\.$'
      violations: 1
    inventory:
    - records/a-record-of-an-unknown-format.yaml
    name: a-record-of-an-unknown-format
    object: objects/deleting-a-pool-with-nodes.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a cannot be deleted: its membership record is that
        of an earlier pool of this name\. Wait a moment, then check yurtgate-sync\.$'
      violations: 1
    inventory:
    - records/the-record-of-an-earlier-pool.yaml
    name: the-record-of-an-earlier-pool
    object: objects/deleting-a-pool-with-nodes.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a cannot be deleted yet: it changed a moment ago, or
        lacks the finalizer that guards it against late joins\. Retry in a few seconds,
        then pause what writes it, or check yurtgate-sync\.$'
      violations: 1
    inventory:
    - records/the-finalizer-is-too-new.yaml
    name: the-finalizer-is-too-new
    object: objects/deleting-a-pool-with-nodes.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a cannot be deleted yet: it changed a moment ago, or
        lacks the finalizer that guards it against late joins\. Retry in a few seconds,
        then pause what writes it, or check yurtgate-sync\.$'
      violations: 1
    inventory:
    - records/the-finalizer-was-stripped-behind-the-record-s-back.yaml
    name: the-finalizer-was-stripped-behind-the-record-s-back
    object: objects/deleting-a-pool-with-nodes.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/the-finalizer-was-stripped-behind-the-record-s-back.yaml
    name: the-finalizer-is-there-as-expected
    object: objects/the-finalizer-is-there-as-expected.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/the-version-that-the-record-guards.yaml
    name: the-version-that-the-record-guards
    object: objects/the-version-that-the-record-guards.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a cannot be deleted yet: it changed a moment ago, or
        lacks the finalizer that guards it against late joins\. Retry in a few seconds,
        then pause what writes it, or check yurtgate-sync\.$'
      violations: 1
    inventory:
    - records/the-version-that-the-record-guards.yaml
    name: the-finalizer-may-have-been-away-since-that-version
    object: objects/the-finalizer-is-there-as-expected.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/the-version-that-the-record-guards.yaml
    name: deleting-it-again-before-the-record-knows
    object: objects/deleting-it-again-before-the-record-knows.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a must keep its finalizer yurtgate\.io/occupied: it
        has 1 node \(n1\)\. Move or release its nodes first\.$'
      violations: 1
    inventory:
    - records/deleting-through-v1beta1.yaml
    name: dropping-the-finalizer-of-a-held-pool
    object: objects/dropping-the-finalizer-of-a-held-pool.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a must keep its finalizer yurtgate\.io/occupied: Gatekeeper
        has no membership record of it\. If the pool is new, wait a moment\. Otherwise
        check yurtgate-sync and the SyncSet\.$'
      violations: 1
    name: dropping-the-finalizer-with-no-record
    object: objects/dropping-the-finalizer-of-a-held-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/deleting-through-v1beta1.yaml
    name: the-controller-drops-the-finalizer
    object: objects/the-controller-drops-the-finalizer.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a must keep its finalizer yurtgate\.io/occupied: a
        node may be joining\. Wait for yurtgate-sync to rule that out, or if it is
        gone, exempt the pool from this rule\.$'
      violations: 1
    inventory:
    - records/deleting-an-empty-pool.yaml
    name: dropping-the-finalizer-of-an-empty-pool
    object: objects/dropping-the-finalizer-of-a-held-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/deleting-through-v1beta1.yaml
    name: replacing-a-live-pool
    object: objects/replacing-a-live-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/deleting-through-v1beta1.yaml
    name: annotating-a-held-pool
    object: objects/annotating-a-held-pool.yaml
  - assertions:
    - violations: 0
    name: creating-a-pool
    object: objects/creating-a-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/deleting-through-v1beta1.yaml
    name: a-pool-with-nodes
    object: objects/a-pool-with-nodes.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a is not guarded: Gatekeeper has no membership record
        of it\. If the pool is new, wait a moment\. Otherwise check yurtgate-sync
        and the SyncSet\.$'
      violations: 1
    name: a-pool-with-no-record
    object: objects/a-pool-with-nodes.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a is not guarded: Gatekeeper has no membership record
        of it\. If the pool is new, wait a moment\. Otherwise check yurtgate-sync
        and the SyncSet\.$'
      violations: 1
    inventory:
    - records/a-record-that-the-cluster-lacks.yaml
    name: a-record-that-the-cluster-lacks
    object: objects/a-pool-with-nodes.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a is being deleted but is held: it has 1 node \(n1\)\.
        Move or release its nodes first\.$'
      violations: 1
    inventory:
    - records/deleting-through-v1beta1.yaml
    name: a-held-pool
    object: objects/a-held-pool.yaml
  constraint: constraints/deleting-a-pool-with-nodes.yaml
  name: pool-occupied-1
  template: ../../../templates/pool-occupied.yaml
- cases:
  - assertions:
    - violations: 0
    inventory:
    - records/deleting-through-v1beta1.yaml
    name: an-exempt-pool
    object: objects/deleting-a-pool-with-nodes.yaml
  constraint: constraints/an-exempt-pool.yaml
  name: pool-occupied-2
  template: ../../../templates/pool-occupied.yaml
- cases:
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a cannot be deleted: it has 1 node \(n1\)\. Move or
        release its nodes first\.$'
      violations: 1
    inventory:
    - records/deleting-through-v1beta1.yaml
    name: an-exemption-for-a-node
    object: objects/deleting-a-pool-with-nodes.yaml
  constraint: constraints/an-exemption-for-a-node.yaml
  name: pool-occupied-3
  template: ../../../templates/pool-occupied.yaml
- cases:
  - assertions:
    - violations: 0
    inventory:
    - records/deleting-an-empty-pool.yaml
    name: freeing-an-exempt-pool-by-hand
    object: objects/dropping-the-finalizer-of-a-held-pool.yaml
  constraint: constraints/freeing-an-exempt-pool-by-hand.yaml
  name: pool-occupied-4
  template: ../../../templates/pool-occupied.yaml
