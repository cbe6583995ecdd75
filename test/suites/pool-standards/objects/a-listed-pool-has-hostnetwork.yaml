# Generated from test/cases/pool-standards.yaml by `make generate`. Do not edit.
apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  kind:
    group: apps.openyurt.io
    kind: NodePool
    version: v1beta2
  name: store-1
  object:
    apiVersion: apps.openyurt.io/v1beta2
    kind: NodePool
    metadata:
      labels:
        cost-centre: "1234"
        owner: retail
      name: store-1
    spec:
      hostNetwork: true
      type: Edge
  oldObject: null
  operation: CREATE
  options: null
  resource:
    group: apps.openyurt.io
    resource: nodepools
    version: v1beta2
  uid: ""
  userInfo:
    groups:
    - system:masters
    username: kubernetes-admin
