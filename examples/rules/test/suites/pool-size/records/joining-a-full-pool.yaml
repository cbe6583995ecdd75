# Generated from test/cases/pool-size.yaml by `yurtgate rule build`. Do not edit.
apiVersion: yurtgate.io/v1alpha1
kind: NodePoolMembership
metadata:
  name: store-berlin
spec:
  count: 50
  format: 1
  guarded: false
  pool:
    storedVersion: v1beta2
    type: Edge
