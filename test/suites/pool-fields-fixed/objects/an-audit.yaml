# Generated from test/cases/pool-fields-fixed.yaml by `make generate`. Do not edit.
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: edge-a
  uid: uid-edge-a
spec:
  hostNetwork: true
  type: Edge
