apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: warehouse
spec:
  type: Edge
  labels:
    example.com/site: warehouse
