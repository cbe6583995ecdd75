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

  - name: a closure that the controller keeps up
    operation: CREATE
    records: {edge-a: {closed: {since: "2026-01-05T08:00:00.000000Z", until: "2200-01-01T00:00:00.000000Z"}}}
    violations:
      - message: Node n1 cannot join pool edge-a, which is being deleted. Join another pool, or wait until it is gone and create it again.
        details: {cause: joins-terminating-pool}

  - name: a closure that has lapsed
    operation: CREATE
    records: {edge-a: {closed: {since: "2020-01-05T08:00:00.000000Z", until: "2020-01-05T08:00:35.000000Z"}}}

  - name: a member's kubelet restarts
    operation: CREATE
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    records: {edge-a: {count: 1, members: {n1: {uid: uid-stored}}}}

  - name: a released node's kubelet restarts
    operation: CREATE
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    records: {edge-a: {count: 1, members: {m1: {}}, departed: {n1: uid-stored}}}

  - name: a released node registers in a pool that is about to go
    operation: CREATE
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    records: {edge-a: {departed: {n1: uid-stored}}}
    violations:
      - message: Node n1 cannot join pool edge-a, which is being deleted. Join another pool, or wait until it is gone and create it again.
        details: {cause: joins-terminating-pool}

  - name: another pool's member registers
    operation: CREATE
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    records: {edge-a: {count: 1, members: {m1: {}}}, edge-b: {count: 1, members: {n1: {}}}}
    violations:
      - message: Node n1 cannot join pool edge-a, which is being deleted. Join another pool, or wait until it is gone and create it again.
        details: {cause: joins-terminating-pool}

  - name: a released node is labelled back into a held pool
    operation: UPDATE
    records: {edge-a: {count: 1, members: {m1: {}}, departed: {n1: uid-n1}}}
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null}}}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: edge-a}}}
    violations:
      - message: Node n1 cannot join pool edge-a, which is being deleted. Join another pool, or wait until it is gone and create it again.
        details: {cause: joins-terminating-pool}
