# Generated from test/cases/pool-standards.yaml by `make generate`. Do not edit.
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  labels:
    cost-centre: "1234"
    owner: retail
  name: store-2
spec:
  type: Edge
