apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: store-lyon
spec:
  type: Edge
  labels:
    example.com/site: store
