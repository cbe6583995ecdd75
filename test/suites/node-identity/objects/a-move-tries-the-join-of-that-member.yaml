# Generated from test/cases/node-identity.yaml by `make generate`. Do not edit.
apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  dryRun: true
  kind:
    group: ""
    kind: Node
    version: v1
  name: store-1-till-1
  object:
    apiVersion: v1
    kind: Node
    metadata:
      annotations:
        yurtgate.io/trial-join: "-1"
      labels:
        apps.openyurt.io/nodepool: store-12
      name: store-1-till-1
      uid: uid-1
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
    - system:nodes
    username: system:node:store-1-till-1
