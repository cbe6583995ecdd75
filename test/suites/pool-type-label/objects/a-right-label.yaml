# Generated from test/cases/pool-type-label.yaml by `make generate`. Do not edit.
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  labels:
    nodepool.openyurt.io/type: edge
  name: edge-a
  uid: uid-edge-a
spec:
  type: Edge
