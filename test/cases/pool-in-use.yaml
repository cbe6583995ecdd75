object:
  apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    name: edge-a
  spec:
    type: Edge
records:
  edge-a: {format: 1, pool: {storedVersion: v1beta2, type: Edge}, guarded: true, count: 0}
inventory:
  - &till
    apiVersion: apps.openyurt.io/v1beta1
    kind: YurtAppSet
    metadata: {name: till, namespace: shop}
    spec: {pools: [edge-a, edge-b]}
cases:
  - name: deleting a pool that a YurtAppSet names
    example: true
    operation: DELETE
    violations: &named-by-till
      - message: NodePool edge-a cannot be deleted, since the YurtAppSet shop/till names it. Take the name out of that first.
        details: {cause: named, key: YurtAppSet shop/till}

  - name: deleting another pool
    operation: DELETE
    given: {metadata: {name: edge}}

  - name: editing a pool that is named
    operation: UPDATE
    change: {metadata: {labels: {site: quay}}}

  - name: deleting a pool that is terminating already
    operation: DELETE
    given: {metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}}

  - name: only a tweak names it
    operation: DELETE
    inventory:
      - apiVersion: apps.openyurt.io/v1beta1
        kind: YurtAppSet
        metadata: {name: till, namespace: shop}
        spec: {nodepoolSelector: {}, workload: {workloadTweaks: [{pools: [edge-b]}, {pools: [edge-a]}]}}
    violations: *named-by-till

  - name: a YurtAppSet of OpenYurt 1.4 selects its nodes
    operation: DELETE
    inventory:
      - &old-till
        apiVersion: apps.openyurt.io/v1alpha1
        kind: YurtAppSet
        metadata: {name: till, namespace: shop}
        spec:
          topology:
            pools:
              - name: front
                nodeSelectorTerm: {matchExpressions: [{key: apps.openyurt.io/nodepool, operator: In, values: [edge-a]}]}
    violations: *named-by-till

  - name: the name of such an entry is no pool's
    operation: DELETE
    given: {metadata: {name: front}}
    inventory: [*old-till]

  - name: one YurtAppSet is cached in both versions
    operation: DELETE
    inventory: [*till, *old-till]
    violations: *named-by-till

  - name: PlatformAdmins of both versions and a Gateway name it
    operation: DELETE
    inventory:
      - {apiVersion: iot.openyurt.io/v1alpha2, kind: PlatformAdmin, metadata: {name: old, namespace: iot}, spec: {poolName: edge-a}}
      - {apiVersion: iot.openyurt.io/v1beta1, kind: PlatformAdmin, metadata: {name: new, namespace: iot}, spec: {nodepools: [edge-a]}}
      - apiVersion: raven.openyurt.io/v1beta1
        kind: Gateway
        metadata: {name: quay}
        spec: {nodeSelector: {matchLabels: {apps.openyurt.io/nodepool: edge-a}}}
    violations:
      - message: NodePool edge-a cannot be deleted, since the PlatformAdmin iot/old names it. Take the name out of that first.
        details: {cause: named, key: PlatformAdmin iot/old}
      - message: NodePool edge-a cannot be deleted, since the PlatformAdmin iot/new names it. Take the name out of that first.
        details: {cause: named, key: PlatformAdmin iot/new}
      - message: NodePool edge-a cannot be deleted, since the Gateway quay names it. Take the name out of that first.
        details: {cause: named, key: Gateway quay}

  - name: a Gateway that avoids the pool
    operation: DELETE
    inventory:
      - apiVersion: raven.openyurt.io/v1beta1
        kind: Gateway
        metadata: {name: quay}
        spec:
          nodeSelector:
            matchLabels: {raven.openyurt.io/gateway: edge-a}
            matchExpressions: [{key: apps.openyurt.io/nodepool, operator: NotIn, values: [edge-a]}]

  - name: the YurtAppSet is being deleted
    operation: DELETE
    inventory:
      - apiVersion: apps.openyurt.io/v1beta1
        kind: YurtAppSet
        metadata: {name: till, namespace: shop, deletionTimestamp: "2026-01-01T00:00:00Z"}
        spec: {pools: [edge-a]}

  - name: deleting an exempt pool
    operation: DELETE
    parameters: {exemptions: [{pool: edge-a, reason: The lab is rebuilt every week}]}

  - name: a name that leads to no pool
    example: true
    given: &dangling
      apiVersion: apps.openyurt.io/v1beta1
      kind: YurtAppSet
      metadata: {name: till, namespace: shop}
      spec: {type: null, pools: [edge-a, edge-b]}
    violations:
      - message: YurtAppSet shop/till names pool edge-b, which is missing or has no membership record. Correct the name or take it out, or create the pool.
        details: {cause: names-no-pool, key: edge-b}

  - name: such a name is exempt
    given: *dangling
    parameters: {exemptions: [{pool: edge-b, reason: The site opens in May}]}

  - name: naming a pool before it exists
    operation: CREATE
    given: *dangling

  - name: a pool that is in use
