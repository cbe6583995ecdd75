apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: warehouse
spec:
  labels:
    example.com/cold: "true"
