# Generated from test/cases/immutable-fields.yaml by `make generate`. Do not edit.
apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  kind:
    group: example.com
    kind: Machine
    version: v1
  name: m1
  object:
    apiVersion: example.com/v1
    kind: Machine
    metadata:
      name: m1
    spec:
      image: debian-12
      tags: []
      template:
        metadata: {}
  oldObject:
    apiVersion: example.com/v1
    kind: Machine
    metadata:
      name: m1
    spec:
      image: debian-12
  operation: UPDATE
  options: null
  resource:
    group: example.com
    resource: machines
    version: v1
  uid: ""
  userInfo:
    groups:
    - system:masters
    username: kubernetes-admin
