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
  cloud-a:
    format: 1
    pool: {uid: uid-cloud-a, storedVersion: v1beta2, type: Cloud}
    guarded: true
    count: 0
cases:
  - name: an edge worker registers in a Cloud pool
    example: true
    operation: CREATE
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    given: {metadata: {labels: {apps.openyurt.io/nodepool: cloud-a, openyurt.io/is-edge-worker: "true"}}}
    violations:
      - message: Node n1 cannot be an edge worker in the Cloud pool cloud-a. Register it in an Edge pool, or have the node itself set openyurt.io/is-edge-worker=false.
        details: {cause: edge-worker-in-cloud-pool}

  - name: an edge worker under another label
    parameters: {edgeLabel: example.com/is-edge-worker}
    given: {metadata: {labels: {apps.openyurt.io/nodepool: cloud-a, example.com/is-edge-worker: "true"}}}
    violations:
      - message: Node n1 cannot be an edge worker in the Cloud pool cloud-a. Register it in an Edge pool, or have the node itself set example.com/is-edge-worker=false.
        details: {cause: edge-worker-in-cloud-pool}

  - name: a cloud node registers in a Cloud pool
    example: true
    operation: CREATE
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    given: {metadata: {labels: {apps.openyurt.io/nodepool: cloud-a, openyurt.io/is-edge-worker: "false"}}}

  - name: an edge worker joins a Cloud pool
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null, openyurt.io/is-edge-worker: "true"}}}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: cloud-a}}}
    violations:
      - message: Node n1 cannot be an edge worker in the Cloud pool cloud-a. Register it in an Edge pool, or have the node itself set openyurt.io/is-edge-worker=false.
        details: {cause: edge-worker-in-cloud-pool}

  - name: a cloud node becomes an edge worker
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: cloud-a}}}
    change: {metadata: {labels: {openyurt.io/is-edge-worker: "true"}}}
    violations:
      - message: Node n1 cannot be an edge worker in the Cloud pool cloud-a. Register it in an Edge pool, or have the node itself set openyurt.io/is-edge-worker=false.
        details: {cause: edge-worker-in-cloud-pool}

  - name: a label in capitals
    operation: UPDATE
    change: {metadata: {labels: {openyurt.io/is-edge-worker: "True"}}}
    violations:
      - message: Node n1 has the label openyurt.io/is-edge-worker="True". Set it to true or false, as the node itself; OpenYurt 1.7 lets nobody else.
        details: {cause: bad-value, value: "True"}

  - name: an empty label
    operation: CREATE
    given: {metadata: {labels: {openyurt.io/is-edge-worker: ""}}}
    violations:
      - message: Node n1 has the label openyurt.io/is-edge-worker="". Set it to true or false, as the node itself; OpenYurt 1.7 lets nobody else.
        details: {cause: bad-value, value: ""}

  - name: cordoning a node with a bad label
    operation: UPDATE
    given: {metadata: {labels: {openyurt.io/is-edge-worker: "yes"}}}
    change: {spec: {unschedulable: true}}

  - name: cordoning an edge worker in a Cloud pool
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: cloud-a, openyurt.io/is-edge-worker: "true"}}}
    change: {spec: {unschedulable: true}}

  - name: deleting it
    operation: DELETE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: cloud-a, openyurt.io/is-edge-worker: "true"}}}

  - name: a pool with no record
    operation: CREATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: new, openyurt.io/is-edge-worker: "true"}}}

  - name: a conversion ends
    operation: UPDATE
    user: {username: "system:serviceaccount:kube-system:yurt-manager-yurt-node-conversion-controller"}
    parameters: {writers: ["system:serviceaccount:kube-system:yurt-manager-yurt-node-conversion-controller", platform]}
    given: {spec: {unschedulable: true}, status: {conditions: [{type: YurtNodeConversionFailed, status: "False", reason: Converting}]}}
    change: {metadata: {labels: {openyurt.io/is-edge-worker: "true"}}}

  - name: a revert ends
    operation: UPDATE
    user: {username: "system:serviceaccount:kube-system:yurt-manager-yurt-node-conversion-controller"}
    parameters: {writers: ["system:serviceaccount:kube-system:yurt-manager-yurt-node-conversion-controller", platform]}
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null, openyurt.io/is-edge-worker: "true"}, annotations: {yurtgate.io/released-from: edge-a}}}
    change: {metadata: {labels: {openyurt.io/is-edge-worker: null}}}

  - name: a change by someone else
    operation: UPDATE
    parameters: {writers: ["system:serviceaccount:kube-system:yurt-manager-yurt-node-conversion-controller", platform]}
    given: {metadata: {labels: {openyurt.io/is-edge-worker: "true"}}}
    change: {metadata: {labels: {openyurt.io/is-edge-worker: null}}}
    violations:
      - message: 'Node n1: kubernetes-admin may not change the label openyurt.io/is-edge-worker. Leave that to the node, or to one of this constraint''s writers.'
        details: {cause: not-a-writer, user: kubernetes-admin}

  - name: a change by the node
    operation: UPDATE
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    parameters: {writers: ["system:serviceaccount:kube-system:yurt-manager-yurt-node-conversion-controller", platform]}
    given: {metadata: {labels: {openyurt.io/is-edge-worker: "true"}}}
    change: {metadata: {labels: {openyurt.io/is-edge-worker: "false"}}}

  - name: a change by another node
    operation: UPDATE
    user: {username: "system:node:n2", groups: ["system:nodes"]}
    parameters: {writers: ["system:serviceaccount:kube-system:yurt-manager-yurt-node-conversion-controller", platform]}
    given: {metadata: {labels: {openyurt.io/is-edge-worker: "true"}}}
    change: {metadata: {labels: {openyurt.io/is-edge-worker: "false"}}}
    violations:
      - message: 'Node n1: system:node:n2 may not change the label openyurt.io/is-edge-worker. Leave that to the node, or to one of this constraint''s writers.'
        details: {cause: not-a-writer, user: "system:node:n2"}

  - name: a change by a listed group
    operation: UPDATE
    user: {username: operator, groups: [platform]}
    parameters: {writers: ["system:serviceaccount:kube-system:yurt-manager-yurt-node-conversion-controller", platform]}
    given: {metadata: {labels: {openyurt.io/is-edge-worker: "true"}}}
    change: {metadata: {labels: {openyurt.io/is-edge-worker: "false"}}}

  - name: a bad label
    given: {metadata: {labels: {openyurt.io/is-edge-worker: "1"}}}
    violations:
      - message: Node n1 has the label openyurt.io/is-edge-worker="1". Set it to true or false, as the node itself; OpenYurt 1.7 lets nobody else.
        details: {cause: bad-value, label: openyurt.io/is-edge-worker, value: "1"}

  - name: an edge worker in a Cloud pool
    given: {metadata: {labels: {apps.openyurt.io/nodepool: cloud-a, openyurt.io/is-edge-worker: "true"}}}
    violations:
      - message: Node n1 cannot be an edge worker in the Cloud pool cloud-a. Register it in an Edge pool, or have the node itself set openyurt.io/is-edge-worker=false.
        details: {cause: edge-worker-in-cloud-pool}

  - name: an exempt node
    parameters: {exemptions: [{node: n1, reason: "site merger"}]}
    given: {metadata: {labels: {openyurt.io/is-edge-worker: "1"}}}

  - name: the kubelet of an edge worker in a Cloud pool restarts
    operation: CREATE
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    records: {cloud-a: {count: 1, members: {n1: {uid: uid-stored}}}}
    given: {metadata: {labels: {apps.openyurt.io/nodepool: cloud-a, openyurt.io/is-edge-worker: "true"}}}

  - name: the kubelet of a node with a bad label restarts
    operation: CREATE
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    records: {edge-a: {count: 1, members: {n1: {uid: uid-stored}}}}
    given: {metadata: {labels: {openyurt.io/is-edge-worker: "yes"}}}

  - name: an edge worker moves to a Cloud pool by registering again
    operation: CREATE
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    records: {edge-a: {count: 1, members: {n1: {uid: uid-stored}}}}
    given: {metadata: {labels: {apps.openyurt.io/nodepool: cloud-a, openyurt.io/is-edge-worker: "true"}}}
    violations:
      - message: Node n1 cannot be an edge worker in the Cloud pool cloud-a. Register it in an Edge pool, or have the node itself set openyurt.io/is-edge-worker=false.
        details: {cause: edge-worker-in-cloud-pool}

  - name: a control-plane node joins an Edge pool
    example: true
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null, node-role.kubernetes.io/control-plane: ""}}}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: edge-a}}}
    violations:
      - message: 'Node n1 is a control-plane node, so it cannot join the Edge pool edge-a: OpenYurt would convert it. Leave it in no pool, or use a Cloud pool.'
        details: {cause: control-plane-joins-edge-pool}

  - name: a control-plane node is created in an Edge pool by the older labels
    operation: CREATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null, apps.openyurt.io/desired-nodepool: edge-a, node-role.kubernetes.io/master: ""}}}
    violations:
      - message: 'Node n1 is a control-plane node, so it cannot join the Edge pool edge-a: OpenYurt would convert it. Leave it in no pool, or use a Cloud pool.'
        details: {cause: control-plane-joins-edge-pool}

  - name: a control-plane node joins a Cloud pool
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null, node-role.kubernetes.io/control-plane: ""}}}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: cloud-a}}}

  - name: kubeadm marks a node that has registered in an Edge pool
    operation: UPDATE
    change: {metadata: {labels: {node-role.kubernetes.io/control-plane: ""}}}

  - name: a control-plane node in an Edge pool
    given: {metadata: {labels: {node-role.kubernetes.io/control-plane: ""}}}
    violations:
      - message: Node n1 is a control-plane node in the Edge pool edge-a, where OpenYurt 1.7 converts it. Release it on 1.7, or exempt it. Do not delete or reset it.
        details: {cause: control-plane-in-edge-pool}

  - name: a node with only the control-plane taint joins an Edge pool
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null}}, spec: {taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]}}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: edge-a}}}
    violations:
      - message: 'Node n1 is a control-plane node, so it cannot join the Edge pool edge-a: OpenYurt would convert it. Leave it in no pool, or use a Cloud pool.'
        details: {cause: control-plane-joins-edge-pool}

  - name: a released control-plane node rejoins its Edge pool
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null, node-role.kubernetes.io/control-plane: ""}, annotations: {yurtgate.io/released-from: edge-a}}}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: edge-a}}}
    violations:
      - message: 'Node n1 is a control-plane node, so it cannot join the Edge pool edge-a: OpenYurt would convert it. Leave it in no pool.'
        details: {cause: control-plane-joins-edge-pool}

  - name: an edge worker registers where the record is of a deleted Cloud pool
    operation: CREATE
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    records: {cloud-a: {pool: {terminating: true}}}
    given: {metadata: {labels: {apps.openyurt.io/nodepool: cloud-a, openyurt.io/is-edge-worker: "true"}}}
