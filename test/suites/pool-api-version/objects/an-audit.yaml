# Generated from test/cases/pool-api-version.yaml by `make generate`. Do not edit.
apiVersion: apps.openyurt.io/v1beta1
kind: NodePool
metadata:
  name: edge-a
  uid: uid-edge-a
spec:
  type: Edge
