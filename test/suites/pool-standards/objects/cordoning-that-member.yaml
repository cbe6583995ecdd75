# Generated from test/cases/pool-standards.yaml by `make generate`. Do not edit.
apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  kind:
    group: ""
    kind: Node
    version: v1
  name: n1
  object:
    apiVersion: v1
    kind: Node
    metadata:
      labels:
        apps.openyurt.io/nodepool: store-2
      name: n1
    spec:
      unschedulable: true
  oldObject:
    apiVersion: v1
    kind: Node
    metadata:
      labels:
        apps.openyurt.io/nodepool: store-2
      name: n1
  operation: UPDATE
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
