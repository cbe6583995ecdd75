# Generated from test/cases/pool-in-use.yaml by `make generate`. Do not edit.
apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  kind:
    group: apps.openyurt.io
    kind: YurtAppSet
    version: v1beta1
  name: till
  namespace: shop
  object:
    apiVersion: apps.openyurt.io/v1beta1
    kind: YurtAppSet
    metadata:
      name: till
      namespace: shop
    spec:
      pools:
      - edge-a
      - edge-b
  oldObject: null
  operation: CREATE
  options: null
  resource:
    group: apps.openyurt.io
    resource: yurtappsets
    version: v1beta1
  uid: ""
  userInfo:
    groups:
    - system:masters
    username: kubernetes-admin
