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
    pool: {uid: uid-edge-a, storedVersion: v1beta2, type: Edge}
    guarded: true
    count: 0
cases:
  - name: changing the type
    example: true
    operation: UPDATE
    change: {spec: {type: Cloud}}
    violations:
      - message: NodePool edge-a cannot change type from Edge to Cloud. Keep it, or create a new pool and move the nodes there.
        details: {cause: field-changed, from: Edge, key: type, to: Cloud}

  - name: spelling out the defaults
    example: true
    operation: UPDATE
    given: {spec: null}
    change: {spec: {type: Edge, hostNetwork: false, interConnectivity: false}}

  - name: removing a Cloud type in v1alpha1
    operation: UPDATE
    given: {apiVersion: apps.openyurt.io/v1alpha1, spec: {type: Cloud}}
    change: {spec: {type: null}}
    violations:
      - message: NodePool edge-a cannot change type from Cloud to Edge. Keep it, or create a new pool and move the nodes there.
        details: {cause: field-changed, from: Cloud, key: type, to: Edge}

  - name: turning both flags on
    operation: UPDATE
    change: {spec: {hostNetwork: true, interConnectivity: true}}
    violations:
      - message: NodePool edge-a cannot change hostNetwork from false to true. Keep it, or create a new pool and move the nodes there.
        details: {cause: field-changed, from: false, key: hostNetwork, to: true}
      - message: NodePool edge-a cannot change interConnectivity from false to true. Keep it, or create a new pool and move the nodes there.
        details: {cause: field-changed, from: false, key: interConnectivity, to: true}

  - name: dropping interConnectivity
    operation: UPDATE
    given: {spec: {interConnectivity: true}}
    change: {spec: {interConnectivity: null}}
    violations:
      - message: NodePool edge-a cannot change interConnectivity from true to false. Keep it, or create a new pool and move the nodes there.
        details: {cause: field-changed, from: true, key: interConnectivity, to: false}

  - name: the annotation means nothing in v1beta2
    operation: UPDATE
    change: {metadata: {annotations: {nodepool.openyurt.io/hostnetwork: "true"}}}

  - name: setting the annotation in v1alpha1
    operation: UPDATE
    given: {apiVersion: apps.openyurt.io/v1alpha1}
    change: {metadata: {annotations: {nodepool.openyurt.io/hostnetwork: "TRUE"}}}
    violations:
      - message: NodePool edge-a cannot change hostNetwork from false to true. Keep it, or create a new pool and move the nodes there.
        details: {cause: field-changed, from: false, key: hostNetwork, to: true}

  - name: setting the annotation in v1beta1
    operation: UPDATE
    given: {apiVersion: apps.openyurt.io/v1beta1}
    change: {metadata: {annotations: {nodepool.openyurt.io/hostnetwork: "true"}}}
    violations:
      - message: NodePool edge-a cannot change hostNetwork from false to true. Keep it, or create a new pool and move the nodes there.
        details: {cause: field-changed, from: false, key: hostNetwork, to: true}

  - name: the same v1beta1 manifest on 1.7
    operation: UPDATE
    records: {edge-a: {pool: {hostNetwork: true}}}
    given: {apiVersion: apps.openyurt.io/v1beta1, metadata: {annotations: {nodepool.openyurt.io/hostnetwork: "true"}}}
    change: {spec: {hostNetwork: true}}

  - name: a v1beta1 manifest whose field 1.7 dropped
    operation: UPDATE
    given: {apiVersion: apps.openyurt.io/v1beta1}
    change: {spec: {hostNetwork: true}}

  - name: turning hostNetwork on in 1.6
    operation: UPDATE
    records: {edge-a: {pool: {storedVersion: v1beta1}}}
    given: {apiVersion: apps.openyurt.io/v1beta1}
    change: {spec: {hostNetwork: true}}
    violations:
      - message: NodePool edge-a cannot change hostNetwork from false to true. Keep it, or create a new pool and move the nodes there.
        details: {cause: field-changed, from: false, key: hostNetwork, to: true}

  - name: turning hostNetwork on in 1.6 beside the annotation
    operation: UPDATE
    records: {edge-a: {pool: {storedVersion: v1beta1}}}
    given: {apiVersion: apps.openyurt.io/v1beta1, metadata: {annotations: {nodepool.openyurt.io/hostnetwork: "true"}}}
    change: {spec: {hostNetwork: true}}
    violations:
      - message: NodePool edge-a cannot change hostNetwork from false to true. Keep it, or create a new pool and move the nodes there.
        details: {cause: field-changed, from: false, key: hostNetwork, to: true}

  - name: adding the annotation in 1.6
    operation: UPDATE
    records: {edge-a: {pool: {storedVersion: v1beta1}}}
    given: {apiVersion: apps.openyurt.io/v1beta1}
    change: {metadata: {annotations: {nodepool.openyurt.io/hostnetwork: "true"}}}
    violations:
      - message: NodePool edge-a cannot change hostNetwork from false to true. Keep it, or create a new pool and move the nodes there.
        details: {cause: field-changed, from: false, key: hostNetwork, to: true}

  - name: removing a stray annotation in 1.6
    operation: UPDATE
    records: {edge-a: {pool: {storedVersion: v1beta1}}}
    given: {apiVersion: apps.openyurt.io/v1beta1, metadata: {annotations: {nodepool.openyurt.io/hostnetwork: "true"}}}
    change: {metadata: {annotations: null}}

  - name: turning hostNetwork off in 1.6 beside the annotation
    operation: UPDATE
    records: {edge-a: {pool: {storedVersion: v1beta1}}}
    given: {apiVersion: apps.openyurt.io/v1beta1, metadata: {annotations: {nodepool.openyurt.io/hostnetwork: "true"}}, spec: {hostNetwork: true}}
    change: {spec: {hostNetwork: null}}
    violations:
      - message: NodePool edge-a cannot change hostNetwork from true to false. Keep it, or create a new pool and move the nodes there.
        details: {cause: field-changed, from: true, key: hostNetwork, to: false}

  - name: turning hostNetwork on with no record
    operation: UPDATE
    records: {edge-a: null}
    given: {apiVersion: apps.openyurt.io/v1beta1}
    change: {spec: {hostNetwork: true}}
    violations:
      - message: NodePool edge-a cannot change hostNetwork from false to true. Keep it, or create a new pool and move the nodes there.
        details: {cause: field-changed, from: false, key: hostNetwork, to: true}

  - name: turning hostNetwork on beside the annotation with no record
    operation: UPDATE
    records: {edge-a: null}
    given: {apiVersion: apps.openyurt.io/v1beta1, metadata: {annotations: {nodepool.openyurt.io/hostnetwork: "true"}}, spec: {hostNetwork: false}}
    change: {spec: {hostNetwork: true}}
    violations:
      - message: NodePool edge-a cannot change hostNetwork from false to true. Keep it, or create a new pool and move the nodes there.
        details: {cause: field-changed, from: false, key: hostNetwork, to: true}

  - name: editing another field
    operation: UPDATE
    change: {spec: {leaderReplicas: 3}}

  - name: creating a pool
    operation: CREATE
    given: {spec: {type: Cloud}}

  - name: an audit
    given: {spec: {hostNetwork: true}}

  - name: an exempt user
    operation: UPDATE
    parameters: {exemptions: [{user: kubernetes-admin, reason: "site merger"}]}
    change: {spec: {type: Cloud}}
