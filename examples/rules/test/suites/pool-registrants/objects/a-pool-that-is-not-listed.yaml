# Generated from test/cases/pool-registrants.yaml by `yurtgate rule build`. Do not edit.
apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  kind:
    group: ""
    kind: Node
    version: v1
  name: lyon-till-1
  object:
    apiVersion: v1
    kind: Node
    metadata:
      labels:
        apps.openyurt.io/nodepool: store-lyon
      name: lyon-till-1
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
    username: system:node:lyon-till-1
