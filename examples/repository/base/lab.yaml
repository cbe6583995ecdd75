apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: lab
spec:
  type: Edge
