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
    pool: {uid: uid-edge-a, storedVersion: v1beta2, type: Edge}
    guarded: true
    count: 0
cases:
  - name: registering in a misspelt pool
    example: true
    operation: CREATE
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    given: {metadata: {labels: {apps.openyurt.io/nodepool: egde-a}}}
    violations:
      - message: Node n1 joins pool egde-a, which has no membership record. Check the name; if the pool is new, its record will follow.
        details: {cause: joins-unknown-pool}

  - name: registering in a pool
    example: true
    operation: CREATE
    user: {username: "system:node:n1", groups: ["system:nodes"]}

  - name: registering in no pool
    operation: CREATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null}}}

  - name: a first legacy label for a missing pool
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null}}}
    change: {metadata: {labels: {apps.openyurt.io/desired-nodepool: gone}}}
    violations:
      - message: Node n1 joins pool gone, which has no membership record. Check the name; if the pool is new, its record will follow.
        details: {cause: joins-unknown-pool}

  - name: cordoning an orphan
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: gone}}}
    change: {spec: {unschedulable: true}}

  - name: deleting an orphan
    operation: DELETE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: gone}}}

  - name: an orphan
    given: {metadata: {labels: {apps.openyurt.io/nodepool: gone}}}
    violations:
      - message: 'Node n1 is in pool gone, which is missing or has no membership record. Recreate the pool first: OpenYurt refuses even to cordon an orphan.'
        details: {cause: orphan}

  - name: a member

  - name: a record of an unknown format
    records: {edge-a: {format: 2}}
    violations:
      - message: 'Node n1 is in pool edge-a, which is missing or has no membership record. Recreate the pool first: OpenYurt refuses even to cordon an orphan.'
        details: {cause: orphan}

  - name: an exempt pool
    parameters: {exemptions: [{pool: gone, reason: "site merger"}]}
    given: {metadata: {labels: {apps.openyurt.io/nodepool: gone}}}
