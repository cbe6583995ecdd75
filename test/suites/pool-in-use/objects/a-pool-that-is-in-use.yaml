# Generated from test/cases/pool-in-use.yaml by `make generate`. Do not edit.
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: edge-a
spec:
  type: Edge
