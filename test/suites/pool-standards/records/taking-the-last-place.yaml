# Generated from test/cases/pool-standards.yaml by `make generate`. Do not edit.
apiVersion: yurtgate.io/v1alpha1
kind: NodePoolMembership
metadata:
  name: store-2
spec:
  count: 1
  format: 1
  guarded: true
  members:
    m1: {}
  pool:
    storedVersion: v1beta2
    type: Edge
