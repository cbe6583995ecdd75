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
    count: 1
    sample: [n1]
    members: {n1: {uid: uid-n1}}
cases:
  - name: a relabel
    example: true
    operation: UPDATE
    change: {metadata: {labels: {apps.openyurt.io/nodepool: edge-b}}}
    violations:
      - message: Node n1 cannot move from pool edge-a to edge-b. Drain it, delete the Node, reset the host and join again.
        details: {cause: moved, from: edge-a, to: edge-b}

  - name: a kubelet relabels through status
    operation: UPDATE
    subResource: status
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: edge-b}}}
    violations:
      - message: Node n1 cannot move from pool edge-a to edge-b. Drain it, delete the Node, reset the host and join again.
        details: {cause: moved, from: edge-a, to: edge-b}

  - name: a relabel by the legacy label
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null, apps.openyurt.io/desired-nodepool: edge-a}}}
    change: {metadata: {labels: {apps.openyurt.io/desired-nodepool: edge-b}}}
    violations:
      - message: Node n1 cannot move from pool edge-a to edge-b. Drain it, delete the Node, reset the host and join again.
        details: {cause: moved, from: edge-a, to: edge-b}

  - name: a pool label that overrides the legacy one
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null, apps.openyurt.io/desired-nodepool: edge-a}}}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: edge-b}}}
    violations:
      - message: Node n1 cannot move from pool edge-a to edge-b. Drain it, delete the Node, reset the host and join again.
        details: {cause: moved, from: edge-a, to: edge-b}

  - name: a release that uncovers another legacy pool
    operation: UPDATE
    given: {spec: {unschedulable: true}, metadata: {labels: {apps.openyurt.io/desired-nodepool: edge-b}}}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: null}, annotations: {yurtgate.io/released-from: edge-a}}}
    violations:
      - message: Node n1 cannot move from pool edge-a to edge-b. Drain it, delete the Node, reset the host and join again.
        details: {cause: moved, from: edge-a, to: edge-b}

  - name: a relabel under a custom key
    operation: UPDATE
    parameters: {poolLabel: example.com/site}
    given: {metadata: {labels: {example.com/site: a}}}
    change: {metadata: {labels: {example.com/site: b}}}
    violations:
      - message: Node n1 cannot move from pool a to b. Drain it, delete the Node, reset the host and join again.
        details: {cause: moved, from: a, to: b}

  - name: removing the label
    operation: UPDATE
    change: {metadata: {labels: {apps.openyurt.io/nodepool: null}}}
    violations:
      - message: 'Node n1 cannot leave pool edge-a: it is not cordoned. Drain it, annotate it yurtgate.io/released-from=<its pool>, then remove the label.'
        details: {cause: release-not-cordoned, from: edge-a}

  - name: emptying the label
    operation: UPDATE
    given: {spec: {unschedulable: true}}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: ""}}}
    violations:
      - message: 'Node n1 cannot leave pool edge-a: it is not marked as released. Annotate it yurtgate.io/released-from=<its pool>, then remove the label.'
        details: {cause: release-not-marked, from: edge-a}

  - name: removing the label beside a legacy one
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/desired-nodepool: edge-a}}}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: null}}}
    violations:
      - message: 'Node n1 cannot leave pool edge-a: it is not cordoned. Drain it, annotate it yurtgate.io/released-from=<its pool>, then remove the label.'
        details: {cause: release-not-cordoned, from: edge-a}

  - name: removing a lone legacy label
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null, apps.openyurt.io/desired-nodepool: edge-a}}}
    change: {metadata: {labels: {apps.openyurt.io/desired-nodepool: null}}}
    violations:
      - message: 'Node n1 cannot leave pool edge-a: it is not cordoned. Drain it, annotate it yurtgate.io/released-from=<its pool>, then remove the label.'
        details: {cause: release-not-cordoned, from: edge-a}

  - name: removing a spare legacy label
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/desired-nodepool: edge-a}}}
    change: {metadata: {labels: {apps.openyurt.io/desired-nodepool: null}}}

  - name: OpenYurt copies the legacy label
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null, apps.openyurt.io/desired-nodepool: edge-a}}}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: edge-a}}}

  - name: a release
    example: true
    operation: UPDATE
    given: {spec: {unschedulable: true}}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: null}, annotations: {yurtgate.io/released-from: edge-a}}}

  - name: a release that cordons in the same write
    operation: UPDATE
    change: {spec: {unschedulable: true}, metadata: {labels: {apps.openyurt.io/nodepool: null}, annotations: {yurtgate.io/released-from: edge-a}}}
    violations:
      - message: 'Node n1 cannot leave pool edge-a: it is not cordoned. Drain it, annotate it yurtgate.io/released-from=<its pool>, then remove the label.'
        details: {cause: release-not-cordoned, from: edge-a}

  - name: a release during conversion
    operation: UPDATE
    given: {spec: {unschedulable: true}, status: {conditions: [{type: YurtNodeConversionFailed, status: "False", reason: Converting}]}}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: null}, annotations: {yurtgate.io/released-from: edge-a}}}
    violations:
      - message: 'Node n1 cannot leave pool edge-a: it is being converted. Wait for the conversion to end, then release it.'
        details: {cause: release-converting, from: edge-a}

  - name: a release after a failed conversion
    operation: UPDATE
    given: {spec: {unschedulable: true}, status: {conditions: [{type: YurtNodeConversionFailed, status: "True", reason: ConvertFailed}]}}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: null}, annotations: {yurtgate.io/released-from: edge-a}}}

  - name: a release by the kubelet
    operation: UPDATE
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    given: {spec: {unschedulable: true}}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: null}, annotations: {yurtgate.io/released-from: edge-a}}}
    violations:
      - message: 'Node n1 cannot leave pool edge-a: a kubelet cannot release a node. Have an administrator release it.'
        details: {cause: release-by-kubelet, from: edge-a}

  - name: a release with another pool's mark
    operation: UPDATE
    given: {spec: {unschedulable: true}}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: null}, annotations: {yurtgate.io/released-from: edge-b}}}
    violations:
      - message: 'Node n1 cannot leave pool edge-a: it is not marked as released. Annotate it yurtgate.io/released-from=<its pool>, then remove the label.'
        details: {cause: release-not-marked, from: edge-a}

  - name: marking ahead of the release
    operation: UPDATE
    change: {metadata: {annotations: {yurtgate.io/released-from: edge-a}}}

  - name: a false mark
    operation: UPDATE
    change: {metadata: {annotations: {yurtgate.io/released-from: edge-b}}}
    violations:
      - message: Node n1 cannot be marked as released from edge-b, a pool that it is not in. Leave yurtgate.io/released-from out, or name its pool.
        details: {cause: mark-false, mark: edge-b}

  - name: a mark on a node in no pool
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null}}}
    change: {metadata: {annotations: {yurtgate.io/released-from: edge-b}}}
    violations:
      - message: Node n1 cannot be marked as released from edge-b, a pool that it is not in. Leave yurtgate.io/released-from out, or name its pool.
        details: {cause: mark-false, mark: edge-b}

  - name: a kubelet sets the mark
    operation: UPDATE
    subResource: status
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    change: {metadata: {annotations: {yurtgate.io/released-from: edge-a}}}
    violations:
      - message: 'Node n1: a kubelet cannot set yurtgate.io/released-from. Have an administrator release the node.'
        details: {cause: mark-by-kubelet}

  - name: a kubelet registers with the mark
    operation: CREATE
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null}, annotations: {yurtgate.io/released-from: edge-a}}}
    violations:
      - message: 'Node n1: a kubelet cannot set yurtgate.io/released-from. Have an administrator release the node.'
        details: {cause: mark-by-kubelet}

  - name: a restore with the mark
    operation: CREATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null}, annotations: {yurtgate.io/released-from: edge-a}}}

  - name: erasing a released node's mark
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null}, annotations: {yurtgate.io/released-from: edge-a}}}
    change: {metadata: {annotations: {yurtgate.io/released-from: null}}}
    violations:
      - message: Node n1 is in no pool, so its annotation yurtgate.io/released-from must stay. It can go once the node rejoins pool edge-a.
        details: {cause: mark-changed, from: edge-a}

  - name: rewriting a released node's mark
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null}, annotations: {yurtgate.io/released-from: edge-a}}}
    change: {metadata: {annotations: {yurtgate.io/released-from: edge-b}}}
    violations:
      - message: Node n1 is in no pool, so its annotation yurtgate.io/released-from must stay. It can go once the node rejoins pool edge-a.
        details: {cause: mark-changed, from: edge-a}

  - name: a released node joins another pool
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null}, annotations: {yurtgate.io/released-from: edge-a}}}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: edge-b}, annotations: {yurtgate.io/released-from: null}}}
    violations:
      - message: Node n1 was released from pool edge-a and cannot join edge-b. Rejoin its pool, or delete the Node and register it again.
        details: {cause: rejoined-elsewhere, from: edge-a, to: edge-b}

  - name: a released node takes another legacy label
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null}, annotations: {yurtgate.io/released-from: edge-a}}}
    change: {metadata: {labels: {apps.openyurt.io/desired-nodepool: edge-b}}}
    violations:
      - message: Node n1 was released from pool edge-a and cannot join edge-b. Rejoin its pool, or delete the Node and register it again.
        details: {cause: rejoined-elsewhere, from: edge-a, to: edge-b}

  - name: a released node rejoins
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null}, annotations: {yurtgate.io/released-from: edge-a}}}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: edge-a}, annotations: {yurtgate.io/released-from: null}}}

  - name: the mark goes after the rejoin
    operation: UPDATE
    given: {metadata: {annotations: {yurtgate.io/released-from: edge-a}}}
    change: {metadata: {annotations: {yurtgate.io/released-from: null}}}

  - name: a first label
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null}}}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: edge-b}}}

  - name: a legacy label that newly disagrees
    operation: UPDATE
    change: {metadata: {labels: {apps.openyurt.io/desired-nodepool: edge-b}}}
    violations:
      - message: Node n1 is in pool edge-a, but its label apps.openyurt.io/desired-nodepool says edge-b. Remove that label.
        details: {cause: desired-disagrees, desired: edge-b}

  - name: registering with labels that disagree
    records: {edge-a: {count: 0, members: null}}
    operation: CREATE
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    given: {metadata: {labels: {apps.openyurt.io/desired-nodepool: edge-b}}}
    violations:
      - message: Node n1 is in pool edge-a, but its label apps.openyurt.io/desired-nodepool says edge-b. Remove that label.
        details: {cause: desired-disagrees, desired: edge-b}

  - name: cordoning a node whose labels disagree
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/desired-nodepool: edge-b}, annotations: {yurtgate.io/released-from: edge-c}}}
    change: {spec: {unschedulable: true}}

  - name: deleting a node whose labels disagree
    operation: DELETE
    given: {metadata: {labels: {apps.openyurt.io/desired-nodepool: edge-b}}}

  - name: removing the hostnetwork label
    operation: UPDATE
    given: {metadata: {labels: {nodepool.openyurt.io/hostnetwork: "true"}}}
    change: {metadata: {labels: {nodepool.openyurt.io/hostnetwork: null}}}
    violations:
      - message: Node n1 cannot change or lose its label nodepool.openyurt.io/hostnetwork. Keep it, or delete the Node and register it again.
        details: {cause: host-network-changed}

  - name: changing the hostnetwork label
    operation: UPDATE
    given: {metadata: {labels: {nodepool.openyurt.io/hostnetwork: "true"}}}
    change: {metadata: {labels: {nodepool.openyurt.io/hostnetwork: "false"}}}
    violations:
      - message: Node n1 cannot change or lose its label nodepool.openyurt.io/hostnetwork. Keep it, or delete the Node and register it again.
        details: {cause: host-network-changed}

  - name: adding the hostnetwork label
    operation: UPDATE
    change: {metadata: {labels: {nodepool.openyurt.io/hostnetwork: "true"}}}

  - name: an exempt node
    operation: UPDATE
    parameters: {exemptions: [{node: n1, expires: "2200-01-01T00:00:00Z", reason: "site merger"}]}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: edge-b}}}

  - name: an expired exemption
    operation: UPDATE
    parameters: {exemptions: [{node: n1, expires: "2020-01-01T00:00:00Z", reason: "site merger"}]}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: edge-b}}}
    violations:
      - message: Node n1 cannot move from pool edge-a to edge-b. Drain it, delete the Node, reset the host and join again.
        details: {cause: moved, from: edge-a, to: edge-b}

  - name: an exemption for the target pool
    operation: UPDATE
    parameters: {exemptions: [{pool: edge-b, reason: "site merger"}]}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: edge-b}}}
    violations:
      - message: Node n1 cannot move from pool edge-a to edge-b. Drain it, delete the Node, reset the host and join again.
        details: {cause: moved, from: edge-a, to: edge-b}

  - name: an exempt group in its pool
    operation: UPDATE
    parameters: {exemptions: [{pool: edge-a, group: "system:masters", reason: "site merger"}]}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: edge-b}}}

  - name: a settled node

  - name: a control-plane node seen in another pool
    records: {edge-a: {members: {n1: {seenIn: edge-b}}}}
    given: {metadata: {labels: {node-role.kubernetes.io/control-plane: ""}}}
    violations:
      - message: "Node n1 is in pool edge-a but was seen in edge-b before. It is a control-plane node: never delete or reset it. Leave it as it is, or exempt it."
        details: {cause: seen-elsewhere, from: edge-b}

  - name: a node seen in another pool
    records: {edge-a: {members: {n1: {seenIn: edge-b}}}}
    violations:
      - message: Node n1 is in pool edge-a but was seen in edge-b before. If the move was approved, exempt the node. If not, drain it, delete the Node, reset the host and register it again.
        details: {cause: seen-elsewhere, from: edge-b}

  - name: an approved move, excused as its way out says
    records: {edge-a: {members: {n1: {seenIn: edge-b}}}}
    parameters: {exemptions: [{node: n1, pool: edge-a, reason: site merger, ticket: OPS-7, approver: policy-team}]}

  - name: moved nodes that a pattern exempts
    records: {edge-a: {members: {n1: {seenIn: edge-b}}}}
    parameters: {exemptions: [{node: "n*", pool: "*-a", reason: site merger}]}

  - name: a moved node that registered again
    records: {edge-a: {members: {n1: {seenIn: edge-b}}}}
    given: {metadata: {uid: uid-n1-again}}

  - name: labels and mark that disagree
    given: {metadata: {labels: {apps.openyurt.io/desired-nodepool: edge-b}, annotations: {yurtgate.io/released-from: edge-c}}}
    violations:
      - message: Node n1 is in pool edge-a but was released from edge-c. If the move was approved, exempt the node. If not, drain it, delete the Node, reset the host and register it again.
        details: {cause: mark-disagrees, from: edge-c}
      - message: Node n1 is in pool edge-a, but its label apps.openyurt.io/desired-nodepool says edge-b. Remove that label.
        details: {cause: desired-disagrees, desired: edge-b}

  - name: a released node
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null}, annotations: {yurtgate.io/released-from: edge-a}}}

  - name: the kubelet of a member with a stale legacy label restarts
    operation: CREATE
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    records: {edge-a: {format: 1, pool: {storedVersion: v1beta2, type: Edge}, guarded: true, count: 1, members: {n1: {uid: uid-stored}}}}
    given: {metadata: {labels: {apps.openyurt.io/desired-nodepool: edge-b}}}

  - name: a released control-plane node joins another pool
    operation: UPDATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null, node-role.kubernetes.io/control-plane: ""}, annotations: {yurtgate.io/released-from: edge-a}}}
    change: {metadata: {labels: {apps.openyurt.io/nodepool: edge-b}}}
    violations:
      - message: "Node n1 was released from pool edge-a and cannot join edge-b. It is a control-plane node: never delete or reset it. Leave it as it is, or exempt it."
        details: {cause: rejoined-elsewhere, from: edge-a, to: edge-b}

  - name: a node with the control-plane taint loses the hostnetwork label
    operation: UPDATE
    given: {metadata: {labels: {nodepool.openyurt.io/hostnetwork: "true"}}, spec: {taints: [{key: node-role.kubernetes.io/master, effect: NoSchedule}]}}
    change: {metadata: {labels: {nodepool.openyurt.io/hostnetwork: null}}}
    violations:
      - message: "Node n1 cannot change or lose its label nodepool.openyurt.io/hostnetwork. It is a control-plane node: never delete or reset it. Leave it as it is, or exempt it."
        details: {cause: host-network-changed}
