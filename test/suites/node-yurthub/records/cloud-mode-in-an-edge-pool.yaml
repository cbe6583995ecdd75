# Generated from test/cases/node-yurthub.yaml by `make generate`. Do not edit.
apiVersion: yurtgate.io/v1alpha1
kind: NodePoolMembership
metadata:
  name: cloud-a
spec:
  count: 1
  format: 1
  guarded: true
  members:
    n1:
      uid: uid-n1
  pool:
    storedVersion: v1beta2
    type: Cloud
    uid: uid-cloud-a
  sample:
  - n1
  yurthubObserved: true
---
apiVersion: yurtgate.io/v1alpha1
kind: NodePoolMembership
metadata:
  name: edge-a
spec:
  count: 1
  format: 1
  guarded: true
  members:
    n1:
      uid: uid-n1
      yurthub: cloud
  pool:
    storedVersion: v1beta2
    type: Edge
    uid: uid-edge-a
  sample:
  - n1
  yurthubObserved: true
