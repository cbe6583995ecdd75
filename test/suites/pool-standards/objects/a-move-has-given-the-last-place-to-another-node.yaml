# Generated from test/cases/pool-standards.yaml by `make generate`. Do not edit.
apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  dryRun: true
  kind:
    group: ""
    kind: Node
    version: v1
  name: n1
  object:
    apiVersion: v1
    kind: Node
    metadata:
      annotations:
        yurtgate.io/trial-join: "1"
      labels:
        apps.openyurt.io/nodepool: store-2
        cost-centre: "1234"
        owner: retail
      name: n1
  oldObject: null
  operation: CREATE
  options: null
  resource:
    group: ""
    resource: nodes
    version: v1
  uid: ""
  userInfo:
    groups:
    - system:masters
    username: kubernetes-admin
