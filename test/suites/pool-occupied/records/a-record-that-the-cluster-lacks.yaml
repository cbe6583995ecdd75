# Generated from test/cases/pool-occupied.yaml by `make generate`. Do not edit.
apiVersion: yurtgate.io/v1alpha1
kind: NodePoolMembership
metadata:
  name: edge-a
spec:
  count: -1
  format: 1
  guarded: true
  pool:
    storedVersion: v1beta2
    type: Edge
    uid: uid-edge-a
