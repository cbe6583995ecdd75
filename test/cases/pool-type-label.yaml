object:
  apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    name: edge-a
    uid: uid-edge-a
    labels:
      nodepool.openyurt.io/type: edge
  spec:
    type: Edge
cases:
  - name: a false label
    example: true
    operation: UPDATE
    change: {metadata: {labels: {nodepool.openyurt.io/type: cloud}}}
    violations:
      - message: NodePool edge-a is of type Edge, but its label nodepool.openyurt.io/type says "cloud". Set it to edge.
        details: {cause: wrong-label, expected: edge, label: cloud}

  - name: a new pool without the label
    example: true
    operation: CREATE
    given: {metadata: {labels: {nodepool.openyurt.io/type: null}}}

  - name: a label in capitals in v1beta1
    operation: CREATE
    given: {apiVersion: apps.openyurt.io/v1beta1, metadata: {labels: {nodepool.openyurt.io/type: Edge}}}
    violations:
      - message: NodePool edge-a is of type Edge, but its label nodepool.openyurt.io/type says "Edge". Set it to edge.
        details: {cause: wrong-label, expected: edge, label: Edge}

  - name: an empty label in v1alpha1
    operation: CREATE
    given: {apiVersion: apps.openyurt.io/v1alpha1, metadata: {labels: {nodepool.openyurt.io/type: ""}}}
    violations:
      - message: NodePool edge-a is of type Edge, but its label nodepool.openyurt.io/type says "". Set it to edge.
        details: {cause: wrong-label, expected: edge, label: ""}

  - name: an absent type is Edge
    operation: CREATE
    given: {spec: null}

  - name: a Cloud pool
    operation: CREATE
    given: {spec: {type: Cloud}, metadata: {labels: {nodepool.openyurt.io/type: cloud}}}

  - name: removing the label
    operation: UPDATE
    change: {metadata: {labels: {nodepool.openyurt.io/type: null}}}

  - name: annotating a mislabelled pool
    operation: UPDATE
    given: {metadata: {labels: {nodepool.openyurt.io/type: cloud}}}
    change: {metadata: {annotations: {example.com/note: x}}}

  - name: repairing the label
    operation: UPDATE
    given: {metadata: {labels: {nodepool.openyurt.io/type: cloud}}}
    change: {metadata: {labels: {nodepool.openyurt.io/type: edge}}}

  - name: deleting a mislabelled pool
    operation: DELETE
    given: {metadata: {labels: {nodepool.openyurt.io/type: cloud}}}

  - name: a wrong label
    given: {spec: {type: Cloud}}
    violations:
      - message: NodePool edge-a is of type Cloud, but its label nodepool.openyurt.io/type says "edge". Set it to cloud.
        details: {cause: wrong-label, expected: cloud, label: edge}

  - name: a missing label
    given: {metadata: {labels: {nodepool.openyurt.io/type: null}}}
    violations:
      - message: NodePool edge-a has no type label, so selectors miss it. Label it nodepool.openyurt.io/type=edge.
        details: {cause: missing-label, expected: edge}

  - name: a manifest without the label
    given: {metadata: {uid: null, labels: {nodepool.openyurt.io/type: null}}}

  - name: a right label

  - name: an exempt pool
    parameters: {exemptions: [{pool: edge-a, reason: "site merger"}]}
    given: {metadata: {labels: {nodepool.openyurt.io/type: null}}}
