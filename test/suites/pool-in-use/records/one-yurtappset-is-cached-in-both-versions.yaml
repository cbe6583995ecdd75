# Generated from test/cases/pool-in-use.yaml by `make generate`. Do not edit.
apiVersion: yurtgate.io/v1alpha1
kind: NodePoolMembership
metadata:
  name: edge-a
spec:
  count: 0
  format: 1
  guarded: true
  pool:
    storedVersion: v1beta2
    type: Edge
---
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: till
  namespace: shop
spec:
  pools:
  - edge-a
  - edge-b
---
apiVersion: apps.openyurt.io/v1alpha1
kind: YurtAppSet
metadata:
  name: till
  namespace: shop
spec:
  topology:
    pools:
    - name: front
      nodeSelectorTerm:
        matchExpressions:
        - key: apps.openyurt.io/nodepool
          operator: In
          values:
          - edge-a
