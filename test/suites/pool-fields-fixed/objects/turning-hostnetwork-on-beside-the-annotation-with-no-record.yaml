# Generated from test/cases/pool-fields-fixed.yaml by `make generate`. Do not edit.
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
      annotations:
        nodepool.openyurt.io/hostnetwork: "true"
      name: edge-a
      uid: uid-edge-a
    spec:
      hostNetwork: true
      type: Edge
  oldObject:
    apiVersion: apps.openyurt.io/v1beta1
    kind: NodePool
    metadata:
      annotations:
        nodepool.openyurt.io/hostnetwork: "true"
      name: edge-a
      uid: uid-edge-a
    spec:
      hostNetwork: false
      type: Edge
  operation: UPDATE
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
