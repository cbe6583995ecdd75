# Generated from test/cases/region-owner.yaml by `yurtgate rule build`. Do not edit.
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
      labels:
        example.com/region: north
      name: store-berlin
  operation: DELETE
  options: null
  resource:
    group: apps.openyurt.io
    resource: nodepools
    version: v1beta2
  uid: ""
  userInfo:
    groups:
    - contractor-south
    username: installer
