# Generated from test/cases/immutable-fields.yaml by `make generate`. Do not edit.
apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  kind:
    group: apps.openyurt.io
    kind: NodePool
    version: v1alpha1
  name: m1
  object:
    apiVersion: apps.openyurt.io/v1alpha1
    kind: NodePool
    metadata:
      name: m1
    spec:
      labels:
        site: b
  oldObject:
    apiVersion: apps.openyurt.io/v1alpha1
    kind: NodePool
    metadata:
      name: m1
    spec:
      labels:
        site: a
  operation: UPDATE
  options: null
  resource:
    group: apps.openyurt.io
    resource: nodepools
    version: v1alpha1
  uid: ""
  userInfo:
    groups:
    - system:masters
    username: kubernetes-admin
