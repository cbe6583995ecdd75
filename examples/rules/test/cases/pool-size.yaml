object:
  apiVersion: v1
  kind: Node
  metadata:
    name: till-51
    labels: {apps.openyurt.io/nodepool: store-berlin}
records:
  store-berlin:
    format: 1
    pool: {storedVersion: v1beta2, type: Edge}
    count: 50
cases:
  - name: joining a full pool
    operation: CREATE
    violations: &full
      - message: Node till-51 cannot join pool store-berlin, which has reached its limit of 50. Join another pool.
        details: {cause: pool-full}

  - name: taking the last place
    operation: CREATE
    records: {store-berlin: {count: 49}}

  - name: labelling a node into a full pool
    operation: UPDATE
    given: {metadata: {labels: null}}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: store-berlin}}}
    violations: *full

  - name: a member's kubelet restarts
    operation: CREATE
    records: {store-berlin: {members: {till-51: {}}}}

  - name: cordoning a member
    operation: UPDATE
    change: {spec: {unschedulable: true}}

  - name: an exempt pool
    operation: CREATE
    parameters: {exemptions: [{pool: store-berlin, reason: The tills are being replaced.}]}

  - name: a pool over the limit
    given: &pool {apiVersion: apps.openyurt.io/v1beta2, kind: NodePool, metadata: {name: store-berlin, labels: null}}
    records: {store-berlin: {count: 52}}
    violations:
      - message: NodePool store-berlin has 52 nodes, and the limit is 50. Move some to another pool, or exempt it.
        details: {cause: too-many-nodes}

  - name: a pool at the limit
    given: *pool
