# Generated from test/cases/pool-occupied.yaml by `make generate`. Do not edit.
apiVersion: yurtgate.io/v1alpha1
kind: NodePoolMembership
metadata:
  name: edge-a
spec:
  count: 0
  finalizerExpected: true
  format: 1
  guarded: true
  guardedVersion: "7"
  pool:
    storedVersion: v1beta2
    type: Edge
    uid: uid-edge-a
