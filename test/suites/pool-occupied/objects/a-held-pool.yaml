# Generated from test/cases/pool-occupied.yaml by `make generate`. Do not edit.
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  deletionTimestamp: "2026-01-05T08:00:00Z"
  finalizers:
  - yurtgate.io/occupied
  name: edge-a
  uid: uid-edge-a
spec:
  type: Edge
