# Generated from test/cases/pool-spec.yaml by `make generate`. Do not edit.
apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  kind:
    group: apps.openyurt.io
    kind: NodePool
    version: v1beta2
  name: edge-a
  object:
    apiVersion: apps.openyurt.io/v1beta2
    kind: NodePool
    metadata:
      name: edge-a
      uid: uid-edge-a
    spec:
      labels: site=berlin
      taints:
      - gpu=own:NoSchedule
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
