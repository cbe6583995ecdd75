object:
  apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    name: edge-a
    uid: uid-edge-a
  spec:
    type: Edge
records:
  edge-a:
    format: 1
    pool: {uid: uid-edge-a, storedVersion: v1beta2, type: Edge}
    guarded: true
    count: 0
cases:
  - name: deleting a pool with nodes
    example: true
    operation: DELETE
    records: {edge-a: {count: 12, sample: [n1, n10, n11]}}
    violations:
      - message: 'NodePool edge-a cannot be deleted: it has 12 nodes (n1, n10, n11 and 9 more). Move or release its nodes first.'
        details: {cause: occupied, count: 12, sample: [n1, n10, n11]}

  - name: deleting an empty pool
    example: true
    operation: DELETE

  - name: deleting through v1beta1
    operation: DELETE
    records: {edge-a: {count: 1, sample: [n1]}}
    given: {apiVersion: apps.openyurt.io/v1beta1}
    violations:
      - message: 'NodePool edge-a cannot be deleted: it has 1 node (n1). Move or release its nodes first.'
        details: {cause: occupied, count: 1, sample: [n1]}

  - name: deleting through v1alpha1
    operation: DELETE
    records: {edge-a: {count: 2, sample: [n1, n2]}}
    given: {apiVersion: apps.openyurt.io/v1alpha1}
    violations:
      - message: 'NodePool edge-a cannot be deleted: it has 2 nodes (n1, n2). Move or release its nodes first.'
        details: {cause: occupied, count: 2, sample: [n1, n2]}

  - name: long names
    operation: DELETE
    records: {edge-a: {count: 3, sample: [ip-10-0-0-1.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.example.com, ip-10-0-0-2.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.example.com, ip-10-0-0-3.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.example.com]}}
    violations:
      - message: 'NodePool edge-a cannot be deleted: it has 3 nodes (ip-10-0-0-1.very-long-d~long-domain.example.com, ip-10-0-0-2.very-long-d~long-domain.example.com, ip-10-0-0-3.very-long-d~long-domain.example.com). Move or release its nodes first.'
        details: {cause: occupied, count: 3, sample: [ip-10-0-0-1.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.example.com, ip-10-0-0-2.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.example.com, ip-10-0-0-3.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.example.com]}

  - name: no record
    operation: DELETE
    records: {edge-a: null}
    violations:
      - message: 'NodePool edge-a cannot be deleted: Gatekeeper has no membership record of it. If the pool is new, wait a moment. Otherwise check yurtgate-sync and the SyncSet.'
        details: {cause: no-record}

  - name: a record of an unknown format
    operation: DELETE
    records: {edge-a: {format: 2}}
    violations:
      - message: 'NodePool edge-a cannot be deleted: Gatekeeper has no membership record of it. If the pool is new, wait a moment. Otherwise check yurtgate-sync and the SyncSet.'
        details: {cause: no-record}

  - name: the record of an earlier pool
    operation: DELETE
    records: {edge-a: {pool: {uid: uid-earlier}}}
    violations:
      - message: 'NodePool edge-a cannot be deleted: its membership record is that of an earlier pool of this name. Wait a moment, then check yurtgate-sync.'
        details: {cause: stale-record}

  - name: the finalizer is too new
    operation: DELETE
    records: {edge-a: {guarded: false}}
    violations:
      - message: 'NodePool edge-a cannot be deleted yet: it changed a moment ago, or lacks the finalizer that guards it against late joins. Retry in a few seconds, then pause what writes it, or check yurtgate-sync.'
        details: {cause: not-guarded}

  - name: the finalizer was stripped behind the record's back
    operation: DELETE
    records: {edge-a: {finalizerExpected: true}}
    violations:
      - message: 'NodePool edge-a cannot be deleted yet: it changed a moment ago, or lacks the finalizer that guards it against late joins. Retry in a few seconds, then pause what writes it, or check yurtgate-sync.'
        details: {cause: not-guarded}

  - name: the finalizer is there as expected
    operation: DELETE
    records: {edge-a: {finalizerExpected: true}}
    given: {metadata: {resourceVersion: "9", finalizers: [yurtgate.io/occupied]}}

  - name: the version that the record guards
    operation: DELETE
    records: {edge-a: {finalizerExpected: true, guardedVersion: "7"}}
    given: {metadata: {resourceVersion: "7", finalizers: [yurtgate.io/occupied]}}

  - name: the finalizer may have been away since that version
    operation: DELETE
    records: {edge-a: {finalizerExpected: true, guardedVersion: "7"}}
    given: {metadata: {resourceVersion: "9", finalizers: [yurtgate.io/occupied]}}
    violations:
      - message: 'NodePool edge-a cannot be deleted yet: it changed a moment ago, or lacks the finalizer that guards it against late joins. Retry in a few seconds, then pause what writes it, or check yurtgate-sync.'
        details: {cause: not-guarded}

  - name: deleting it again before the record knows
    operation: DELETE
    records: {edge-a: {finalizerExpected: true, guardedVersion: "7"}}
    given: {metadata: {resourceVersion: "9", deletionTimestamp: "2026-01-05T08:00:00Z", finalizers: [yurtgate.io/occupied]}}

  - name: an exempt pool
    operation: DELETE
    parameters: {exemptions: [{pool: edge-a, reason: "site merger"}]}
    records: {edge-a: {count: 1, sample: [n1]}}

  - name: an exemption for a node
    operation: DELETE
    parameters: {exemptions: [{node: edge-a, reason: "site merger"}]}
    records: {edge-a: {count: 1, sample: [n1]}}
    violations:
      - message: 'NodePool edge-a cannot be deleted: it has 1 node (n1). Move or release its nodes first.'
        details: {cause: occupied, count: 1, sample: [n1]}

  - name: dropping the finalizer of a held pool
    operation: UPDATE
    records: {edge-a: {count: 1, sample: [n1]}}
    given: {metadata: {deletionTimestamp: "2026-01-05T08:00:00Z", finalizers: [yurtgate.io/occupied]}}
    change: {metadata: {finalizers: null}}
    violations:
      - message: 'NodePool edge-a must keep its finalizer yurtgate.io/occupied: it has 1 node (n1). Move or release its nodes first.'
        details: {cause: finalizer-dropped, count: 1, sample: [n1]}

  - name: dropping the finalizer with no record
    operation: UPDATE
    records: {edge-a: null}
    given: {metadata: {deletionTimestamp: "2026-01-05T08:00:00Z", finalizers: [yurtgate.io/occupied]}}
    change: {metadata: {finalizers: null}}
    violations:
      - message: 'NodePool edge-a must keep its finalizer yurtgate.io/occupied: Gatekeeper has no membership record of it. If the pool is new, wait a moment. Otherwise check yurtgate-sync and the SyncSet.'
        details: {cause: finalizer-dropped}

  - name: the controller drops the finalizer
    operation: UPDATE
    user: {username: "system:serviceaccount:yurtgate-system:yurtgate-sync"}
    records: {edge-a: {count: 1, sample: [n1]}}
    given: {metadata: {deletionTimestamp: "2026-01-05T08:00:00Z", finalizers: [yurtgate.io/occupied]}}
    change: {metadata: {finalizers: null}}

  - name: dropping the finalizer of an empty pool
    operation: UPDATE
    given: {metadata: {deletionTimestamp: "2026-01-05T08:00:00Z", finalizers: [yurtgate.io/occupied]}}
    change: {metadata: {finalizers: null}}
    violations:
      - message: 'NodePool edge-a must keep its finalizer yurtgate.io/occupied: a node may be joining. Wait for yurtgate-sync to rule that out, or if it is gone, exempt the pool from this rule.'
        details: {cause: finalizer-dropped}

  - name: freeing an exempt pool by hand
    operation: UPDATE
    parameters: {exemptions: [{pool: edge-a, reason: "the controller is gone"}]}
    given: {metadata: {deletionTimestamp: "2026-01-05T08:00:00Z", finalizers: [yurtgate.io/occupied]}}
    change: {metadata: {finalizers: null}}

  - name: replacing a live pool
    operation: UPDATE
    records: {edge-a: {count: 1, sample: [n1]}}
    given: {metadata: {finalizers: [yurtgate.io/occupied]}}
    change: {metadata: {finalizers: null}}

  - name: annotating a held pool
    operation: UPDATE
    records: {edge-a: {count: 1, sample: [n1]}}
    given: {metadata: {deletionTimestamp: "2026-01-05T08:00:00Z", finalizers: [yurtgate.io/occupied]}}
    change: {metadata: {annotations: {example.com/note: x}}}

  - name: creating a pool
    operation: CREATE
    records: {edge-a: null}

  - name: a pool with nodes
    records: {edge-a: {count: 1, sample: [n1]}}

  - name: a pool with no record
    records: {edge-a: null}
    violations:
      - message: 'NodePool edge-a is not guarded: Gatekeeper has no membership record of it. If the pool is new, wait a moment. Otherwise check yurtgate-sync and the SyncSet.'
        details: {cause: no-record}

  - name: a record that the cluster lacks
    records: {edge-a: {count: -1}}
    violations:
      - message: 'NodePool edge-a is not guarded: Gatekeeper has no membership record of it. If the pool is new, wait a moment. Otherwise check yurtgate-sync and the SyncSet.'
        details: {cause: no-record}

  - name: a held pool
    records: {edge-a: {count: 1, sample: [n1]}}
    given: {metadata: {deletionTimestamp: "2026-01-05T08:00:00Z", finalizers: [yurtgate.io/occupied]}}
    violations:
      - message: 'NodePool edge-a is being deleted but is held: it has 1 node (n1). Move or release its nodes first.'
        details: {cause: held, count: 1, sample: [n1]}
