# Generated from test/cases/node-identity.yaml by `make generate`. Do not edit.
apiVersion: yurtgate.io/v1alpha1
kind: NodePoolMembership
metadata:
  name: store-12
spec:
  count: 1
  format: 1
  guarded: true
  members:
    store-1-till-1:
      uid: uid-1
  pool:
    storedVersion: v1beta2
    type: Edge
