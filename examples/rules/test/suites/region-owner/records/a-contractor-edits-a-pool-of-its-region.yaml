# Generated from test/cases/region-owner.yaml by `yurtgate rule build`. Do not edit.
apiVersion: yurtgate.io/v1alpha1
kind: NodePoolMembership
metadata:
  name: store-berlin
spec:
  count: 1
  format: 1
  guarded: true
  pool:
    labels:
      example.com/region: north
    storedVersion: v1beta2
    type: Edge
---
apiVersion: yurtgate.io/v1alpha1
kind: NodePoolMembership
metadata:
  name: store-lyon
spec:
  count: 0
  format: 1
  guarded: true
  pool:
    labels:
      example.com/region: south
    storedVersion: v1beta2
    type: Edge
