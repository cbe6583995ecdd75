# Generated from test/cases/pool-standards.yaml by `make generate`. Do not edit.
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  labels:
    cost-centre: "12345"
  name: store-2x
spec:
  hostNetwork: true
  type: Edge
