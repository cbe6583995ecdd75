# Generated from test/cases/pool-spec.yaml by `make generate`. Do not edit.
apiVersion: apps.openyurt.io/v1beta1
kind: NodePool
metadata:
  name: edge-a
  uid: uid-edge-a
spec:
  type: Fog
