# Generated from test/cases/region-owner.yaml by `yurtgate rule build`. Do not edit.
apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  kind:
    group: ""
    kind: Node
    version: v1
  name: berlin-1
  object:
    apiVersion: v1
    kind: Node
    metadata:
      labels:
        apps.openyurt.io/nodepool: store-berlin
      name: berlin-1
    spec:
      unschedulable: true
  oldObject:
    apiVersion: v1
    kind: Node
    metadata:
      labels:
        apps.openyurt.io/nodepool: store-berlin
      name: berlin-1
  operation: UPDATE
  options: null
  resource:
    group: ""
    resource: nodes
    version: v1
  uid: ""
  userInfo:
    groups:
    - contractor-north
    username: installer
