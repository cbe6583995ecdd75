# Generated from test/cases/node-pool-fixed.yaml by `make generate`. Do not edit.
apiVersion: v1
kind: Node
metadata:
  annotations:
    yurtgate.io/released-from: edge-c
  labels:
    apps.openyurt.io/desired-nodepool: edge-b
    apps.openyurt.io/nodepool: edge-a
  name: n1
  uid: uid-n1
