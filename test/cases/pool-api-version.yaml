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
    pool: {uid: uid-edge-a, storedVersion: v1beta2, type: Edge, leaderElectionStrategy: random, leaderReplicas: 1}
    guarded: true
    count: 0
cases:
  - name: a v1beta1 write to a pool with interConnectivity
    example: true
    operation: UPDATE
    records: {edge-a: {pool: {interConnectivity: true}}}
    given: {apiVersion: apps.openyurt.io/v1beta1}
    change: {spec: {labels: {site: berlin}}}
    violations:
      - message: 'NodePool edge-a: a write through v1beta1 would overwrite interConnectivity. Write it through apps.openyurt.io/v1beta2.'
        details: {cause: fields-lost, fields: [interConnectivity], storedVersion: v1beta2, version: v1beta1}

  - name: the same write through v1beta2
    example: true
    operation: UPDATE
    records: {edge-a: {pool: {interConnectivity: true}}}
    given: {spec: {interConnectivity: true}}
    change: {spec: {labels: {site: berlin}}}

  - name: a status write through v1alpha1
    operation: UPDATE
    subResource: status
    records: {edge-a: {pool: {interConnectivity: true}}}
    given: {apiVersion: apps.openyurt.io/v1alpha1}
    change: {status: {readyNodeNum: 2}}
    violations:
      - message: 'NodePool edge-a: a write through v1alpha1 would overwrite interConnectivity. Write it through apps.openyurt.io/v1beta2.'
        details: {cause: fields-lost, fields: [interConnectivity], storedVersion: v1beta2, version: v1alpha1}

  - name: a write that loses nothing
    operation: UPDATE
    given: {apiVersion: apps.openyurt.io/v1beta1}
    change: {spec: {labels: {site: berlin}}}

  - name: the leader fields
    operation: UPDATE
    records: {edge-a: {pool: {enableLeaderElection: true, leaderElectionStrategy: mark, leaderReplicas: 3, leaderNodeLabelSelector: {a: b}}}}
    given: {apiVersion: apps.openyurt.io/v1beta1}
    change: {spec: {labels: {site: berlin}}}
    violations:
      - message: 'NodePool edge-a: a write through v1beta1 would overwrite enableLeaderElection, leaderElectionStrategy and 2 more fields. Write it through apps.openyurt.io/v1beta2.'
        details: {cause: fields-lost, fields: [enableLeaderElection, leaderElectionStrategy, leaderNodeLabelSelector, leaderReplicas], storedVersion: v1beta2, version: v1beta1}

  - name: poolScopeMetadata
    operation: UPDATE
    records: {edge-a: {pool: {poolScopeMetadata: [{version: v1, resource: services}]}}}
    given: {apiVersion: apps.openyurt.io/v1beta1}
    change: {spec: {labels: {site: berlin}}}
    violations:
      - message: 'NodePool edge-a: a write through v1beta1 would overwrite poolScopeMetadata. Write it through apps.openyurt.io/v1beta2.'
        details: {cause: fields-lost, fields: [poolScopeMetadata], storedVersion: v1beta2, version: v1beta1}

  - name: a leftover annotation turns hostNetwork on
    operation: UPDATE
    given: {apiVersion: apps.openyurt.io/v1beta1, metadata: {annotations: {nodepool.openyurt.io/hostnetwork: "true"}}}
    change: {spec: {labels: {site: berlin}}}
    violations:
      - message: 'NodePool edge-a: a write through v1beta1 would overwrite hostNetwork. Write it through apps.openyurt.io/v1beta2.'
        details: {cause: fields-lost, fields: [hostNetwork], storedVersion: v1beta2, version: v1beta1}

  - name: a replace turns hostNetwork off
    operation: UPDATE
    records: {edge-a: {pool: {hostNetwork: true}}}
    given: {apiVersion: apps.openyurt.io/v1beta1, metadata: {annotations: {nodepool.openyurt.io/hostnetwork: "true"}}}
    change: {metadata: {annotations: {nodepool.openyurt.io/hostnetwork: null}}, spec: {hostNetwork: true}}
    violations:
      - message: 'NodePool edge-a: a write through v1beta1 would overwrite hostNetwork. Write it through apps.openyurt.io/v1beta2.'
        details: {cause: fields-lost, fields: [hostNetwork], storedVersion: v1beta2, version: v1beta1}

  - name: the annotation keeps hostNetwork
    operation: UPDATE
    records: {edge-a: {pool: {hostNetwork: true}}}
    given: {apiVersion: apps.openyurt.io/v1beta1, metadata: {annotations: {nodepool.openyurt.io/hostnetwork: "true"}}}
    change: {spec: {labels: {site: berlin}}}

  - name: v1alpha1 on 1.6 turns hostNetwork off
    operation: UPDATE
    records: {edge-a: {pool: {storedVersion: v1beta1, hostNetwork: true}}}
    given: {apiVersion: apps.openyurt.io/v1alpha1, metadata: {annotations: {nodepool.openyurt.io/hostnetwork: "true"}}}
    change: {metadata: {annotations: {nodepool.openyurt.io/hostnetwork: null}}}
    violations:
      - message: 'NodePool edge-a: a write through v1alpha1 would overwrite hostNetwork. Write it through apps.openyurt.io/v1beta1.'
        details: {cause: fields-lost, fields: [hostNetwork], storedVersion: v1beta1, version: v1alpha1}

  - name: v1beta1 on 1.6
    operation: UPDATE
    records: {edge-a: {pool: {storedVersion: v1beta1, hostNetwork: true}}}
    given: {apiVersion: apps.openyurt.io/v1beta1, spec: {hostNetwork: true}}
    change: {spec: {labels: {site: berlin}}}

  - name: no record
    operation: UPDATE
    records: {edge-a: null}
    given: {apiVersion: apps.openyurt.io/v1beta1}
    change: {spec: {labels: {site: berlin}}}

  - name: the record of an earlier pool
    operation: UPDATE
    records: {edge-a: {pool: {uid: uid-earlier, interConnectivity: true}}}
    given: {apiVersion: apps.openyurt.io/v1beta1}
    change: {spec: {labels: {site: berlin}}}

  - name: a deletion
    operation: DELETE
    records: {edge-a: {pool: {interConnectivity: true}}}
    given: {apiVersion: apps.openyurt.io/v1beta1}

  - name: an audit
    records: {edge-a: {pool: {interConnectivity: true}}}
    given: {apiVersion: apps.openyurt.io/v1beta1}

  - name: an exempt pool
    operation: UPDATE
    parameters: {exemptions: [{pool: edge-a, reason: "site merger"}]}
    records: {edge-a: {pool: {interConnectivity: true}}}
    given: {apiVersion: apps.openyurt.io/v1beta1}
    change: {spec: {labels: {site: berlin}}}
