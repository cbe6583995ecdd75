# Generated from test/cases/node-own-attributes.yaml by `make generate`. Do not edit.
apiVersion: v1
kind: Node
metadata:
  annotations:
    nodepool.openyurt.io/previous-attributes: '{}'
    yurtgate.io/released-from: edge-a
  labels: {}
  name: n1
  uid: uid-n1
