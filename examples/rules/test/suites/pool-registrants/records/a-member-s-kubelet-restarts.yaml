# Generated from test/cases/pool-registrants.yaml by `yurtgate rule build`. Do not edit.
apiVersion: yurtgate.io/v1alpha1
kind: NodePoolMembership
metadata:
  name: store-berlin
spec:
  count: 1
  format: 1
  guarded: false
  members:
    lyon-till-1: {}
  pool:
    storedVersion: v1beta2
    type: Edge
