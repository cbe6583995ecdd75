# Generated from test/cases/pool-type-label.yaml by `make generate`. Do not edit.
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  labels: {}
  name: edge-a
spec:
  type: Edge
