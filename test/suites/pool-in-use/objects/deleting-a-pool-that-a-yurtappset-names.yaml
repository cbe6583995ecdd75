# Generated from test/cases/pool-in-use.yaml by `make generate`. Do not edit.
apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  kind:
    group: apps.openyurt.io
    kind: NodePool
    version: v1beta2
  object: null
  oldObject:
    apiVersion: apps.openyurt.io/v1beta2
    kind: NodePool
    metadata:
      name: edge-a
    spec:
      type: Edge
  operation: DELETE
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
