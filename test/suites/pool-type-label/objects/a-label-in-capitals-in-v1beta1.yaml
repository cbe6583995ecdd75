# Generated from test/cases/pool-type-label.yaml by `make generate`. Do not edit.
apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  kind:
    group: apps.openyurt.io
    kind: NodePool
    version: v1beta1
  name: edge-a
  object:
    apiVersion: apps.openyurt.io/v1beta1
    kind: NodePool
    metadata:
      labels:
        nodepool.openyurt.io/type: Edge
      name: edge-a
      uid: uid-edge-a
    spec:
      type: Edge
  oldObject: null
  operation: CREATE
  options: null
  resource:
    group: apps.openyurt.io
    resource: nodepools
    version: v1beta1
  uid: ""
  userInfo:
    groups:
    - system:masters
    username: kubernetes-admin
