# Generated from test/cases/node-pool-fixed.yaml by `make generate`. Do not edit.
apiVersion: v1
kind: Node
metadata:
  annotations:
    yurtgate.io/released-from: edge-a
  labels: {}
  name: n1
  uid: uid-n1
