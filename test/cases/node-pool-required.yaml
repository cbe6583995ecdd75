object:
  apiVersion: v1
  kind: Node
  metadata:
    name: n1
    uid: uid-n1
    labels:
      apps.openyurt.io/nodepool: edge-a
cases:
  - name: registering in no pool
    example: true
    operation: CREATE
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null}}}
    violations:
      - message: Node n1 registers in no pool. Give it the label apps.openyurt.io/nodepool (yurtadm join --nodepool-name).
        details: {cause: registers-without-pool}

  - name: registering in a pool
    example: true
    operation: CREATE
    user: {username: "system:node:n1", groups: ["system:nodes"]}

  - name: registering with an empty label
    operation: CREATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: ""}}}
    violations:
      - message: Node n1 registers in no pool. Give it the label apps.openyurt.io/nodepool (yurtadm join --nodepool-name).
        details: {cause: registers-without-pool}

  - name: registering by the legacy label
    operation: CREATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null, apps.openyurt.io/desired-nodepool: edge-a}}}

  - name: cordoning a node in no pool
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null}}}
    change: {spec: {unschedulable: true}}

  - name: a node with no labels
    given: {metadata: {labels: null}}
    violations:
      - message: Node n1 is in no pool. Label it apps.openyurt.io/nodepool=<pool> once it is drained, or exempt it.
        details: {cause: no-pool}

  - name: a released node
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null}, annotations: {yurtgate.io/released-from: edge-a}}}
    violations:
      - message: Node n1 is in no pool. Label it apps.openyurt.io/nodepool=edge-a once it is drained, or exempt it.
        details: {cause: no-pool}

  - name: a member

  - name: an exempt node
    parameters: {exemptions: [{node: n1, reason: "site merger"}]}
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null}}}

  - name: a control-plane node
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null, node-role.kubernetes.io/control-plane: ""}}}

  - name: a control-plane node by the older label
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null, node-role.kubernetes.io/master: ""}}}

  - name: the kubelet of a node that was labelled into its pool restarts
    operation: CREATE
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    records: {edge-a: {format: 1, pool: {storedVersion: v1beta2, type: Edge}, guarded: true, count: 1, members: {n1: {uid: uid-stored}}}}
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null}}}
