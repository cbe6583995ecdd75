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
apiVersion: raven.openyurt.io/v1beta1
kind: Gateway
metadata:
  name: quay
spec:
  nodeSelector:
    matchExpressions:
    - key: apps.openyurt.io/nodepool
      operator: NotIn
      values:
      - edge-a
    matchLabels:
      raven.openyurt.io/gateway: edge-a
