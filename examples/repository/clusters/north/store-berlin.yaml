apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: store-berlin
spec:
  type: Edge
  labels:
    example.com/site: store
