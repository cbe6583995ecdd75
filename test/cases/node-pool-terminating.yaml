object:
  apiVersion: v1
  kind: Node
  metadata:
    name: n1
    uid: uid-n1
    labels:
      apps.openyurt.io/nodepool: edge-a
records:
  edge-a:
    format: 1
    pool: {uid: uid-edge-a, storedVersion: v1beta2, type: Edge, terminating: true}
    guarded: true
    count: 0
  edge-b:
    format: 1
    pool: {uid: uid-edge-b, storedVersion: v1beta2, type: Edge}
    guarded: true
    count: 0
cases:
  - name: registering in a terminating pool
    example: true
    operation: CREATE
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    violations:
      - message: Node n1 cannot join pool edge-a, which is being deleted. Join another pool, or wait until it is gone and create it again.
        details: {cause: joins-terminating-pool}

  - name: registering in another pool
    example: true
    operation: CREATE
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    given: {metadata: {labels: {apps.openyurt.io/nodepool: edge-b}}}

  - name: rejoining a terminating pool
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null}, annotations: {yurtgate.io/released-from: edge-a}}}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: edge-a}}}
    violations:
      - message: Node n1 cannot join pool edge-a, which is being deleted. Join another pool, or wait until it is gone and create it again.
        details: {cause: joins-terminating-pool}

  - name: joining by the legacy label
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null}}}
    change: {metadata: {labels: {apps.openyurt.io/desired-nodepool: edge-a}}}
    violations:
      - message: Node n1 cannot join pool edge-a, which is being deleted. Join another pool, or wait until it is gone and create it again.
        details: {cause: joins-terminating-pool}

  - name: cordoning a member
    operation: UPDATE
    change: {spec: {unschedulable: true}}

  - name: deleting a member
    operation: DELETE

  - name: a pool with no record
    operation: CREATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: new}}}

  - name: an exempt node
    operation: CREATE
    parameters: {exemptions: [{node: n1, reason: "site merger"}]}

  - name: a member
