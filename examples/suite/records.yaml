---
apiVersion: yurtgate.io/v1alpha1
kind: NodePoolMembership
metadata:
  name: store-berlin
spec:
  count: 1
  format: 1
  guarded: true
  members:
    berlin-till-1: {}
  pool:
    storedVersion: v1beta2
    type: Edge
  sample:
  - berlin-till-1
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
    storedVersion: v1beta2
    type: Edge
