object:
  apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    name: store-2
    labels:
      cost-centre: "1234"
      owner: retail
  spec:
    type: Edge
parameters:
  namePattern: store-[0-9]+
  requiredLabels: [{key: cost-centre, pattern: "[0-9]{4}"}, {key: owner}]
  hostNetworkPools: [store-1]
  maxNodes: 2
records:
  store-2: {format: 1, pool: {storedVersion: v1beta2, type: Edge}, guarded: true, count: 2, members: {m1: {}, m2: {}}}
cases:
  - name: creating a pool that keeps them all
    example: true
    operation: CREATE

  - name: creating a pool that breaks them all
    example: true
    operation: CREATE
    given: &breaking {metadata: {name: store-2x, labels: {cost-centre: "12345", owner: null}}, spec: {hostNetwork: true}}
    violations: &all-breaches
      - message: NodePool store-2x has a name that does not fit store-[0-9]+. Choose one that does, or exempt the pool.
        details: {cause: bad-name}
      - message: NodePool store-2x has the label cost-centre="12345", which does not fit [0-9]{4}. Set a value that does.
        details: {cause: bad-label, key: cost-centre}
      - message: NodePool store-2x lacks the label owner. Set it in metadata.labels.
        details: {cause: missing-label, key: owner}
      - message: NodePool store-2x has hostNetwork, and is not among the constraint's hostNetworkPools. Add it there, or create the pool without.
        details: {cause: host-network}

  - name: a stored pool that breaks them all
    given: *breaking
    violations: *all-breaches

  - name: repairing one breach of that pool
    operation: UPDATE
    given: *breaking
    change: {metadata: {labels: {owner: retail}}}

  - name: deleting that pool
    operation: DELETE
    given: *breaking

  - name: that pool is exempt
    operation: CREATE
    given: *breaking
    parameters: {exemptions: [{pool: store-2x, reason: It is older than the standards}]}

  - name: no standard is set
    operation: CREATE
    given: *breaking
    parameters: {namePattern: null, requiredLabels: null, hostNetworkPools: null, maxNodes: null}

  - name: dropping a required label
    operation: UPDATE
    change: {metadata: {labels: {cost-centre: null}}}
    violations:
      - message: NodePool store-2 lacks the label cost-centre. Set it in metadata.labels.
        details: {cause: missing-label, key: cost-centre}

  - name: a listed pool has hostNetwork
    operation: CREATE
    given: {metadata: {name: store-1}, spec: {hostNetwork: true}}

  - name: an empty list allows no hostNetwork in an old version's annotation
    operation: CREATE
    given: {apiVersion: apps.openyurt.io/v1alpha1, metadata: {name: store-1, annotations: {nodepool.openyurt.io/hostnetwork: "True"}}}
    parameters: {hostNetworkPools: []}
    violations:
      - message: NodePool store-1 has hostNetwork, and is not among the constraint's hostNetworkPools. Add it there, or create the pool without.
        details: {cause: host-network}

  - name: a pool at its limit

  - name: a pool over its limit
    records: &overfull {store-2: {count: 3, members: {n1: {}}}}
    violations:
      - message: NodePool store-2 has 3 nodes, and the limit is 2. Raise maxNodes or exempt the pool, or move some nodes to another.
        details: {cause: too-many-nodes}

  - name: editing a pool over its limit
    operation: UPDATE
    records: *overfull
    change: {metadata: {labels: {owner: logistics}}}

  - name: joining a full pool
    example: true
    operation: CREATE
    given: &node
      apiVersion: v1
      kind: Node
      metadata: {name: n1, labels: {cost-centre: null, owner: null, apps.openyurt.io/nodepool: store-2}}
      spec: null
    violations: &full
      - message: Node n1 cannot join pool store-2, which has reached its limit of 2 nodes. Join another pool, or raise maxNodes.
        details: {cause: pool-full}

  - name: labelling a node into a full pool
    operation: UPDATE
    given: {apiVersion: v1, kind: Node, metadata: {name: n1, labels: null}, spec: null}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: store-2}}}
    violations: *full

  - name: taking the last place
    operation: CREATE
    given: *node
    records: {store-2: {count: 1, members: {m2: null}}}

  - name: a member of a pool over its limit restarts its kubelet
    operation: CREATE
    given: *node
    records: *overfull

  - name: cordoning that member
    operation: UPDATE
    given: *node
    records: *overfull
    change: {spec: {unschedulable: true}}

  - name: that member is not reported on its own
    given: *node
    records: *overfull

  - name: a move tries the join of a full pool's own member
    operation: CREATE
    dryRun: true
    given: &own-member
      apiVersion: v1
      kind: Node
      metadata: {name: n1, labels: {apps.openyurt.io/nodepool: store-2}, annotations: {yurtgate.io/trial-join: "-1"}}
      spec: null

  - name: a real join bears that mark
    operation: CREATE
    given: *own-member
    violations: *full

  - name: a move has given the last place to another node
    operation: CREATE
    dryRun: true
    given:
      apiVersion: v1
      kind: Node
      metadata: {name: n1, labels: {apps.openyurt.io/nodepool: store-2}, annotations: {yurtgate.io/trial-join: "1"}}
      spec: null
    records: {store-2: {count: 1, members: {m2: null}}}
    violations: *full

  - name: joining a pool that has no record yet
    operation: CREATE
    given: *node
    records: {store-2: null}
