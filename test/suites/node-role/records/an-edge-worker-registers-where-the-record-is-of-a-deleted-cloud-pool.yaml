# Generated from test/cases/node-role.yaml by `make generate`. Do not edit.
apiVersion: yurtgate.io/v1alpha1
kind: NodePoolMembership
metadata:
  name: cloud-a
spec:
  count: 0
  format: 1
  guarded: true
  pool:
    storedVersion: v1beta2
    terminating: true
    type: Cloud
    uid: uid-cloud-a
---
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
    uid: uid-edge-a
