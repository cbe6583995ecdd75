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
apiVersion: iot.openyurt.io/v1alpha2
kind: PlatformAdmin
metadata:
  name: old
  namespace: iot
spec:
  poolName: edge-a
---
apiVersion: iot.openyurt.io/v1beta1
kind: PlatformAdmin
metadata:
  name: new
  namespace: iot
spec:
  nodepools:
  - edge-a
---
apiVersion: raven.openyurt.io/v1beta1
kind: Gateway
metadata:
  name: quay
spec:
  nodeSelector:
    matchLabels:
      apps.openyurt.io/nodepool: edge-a
