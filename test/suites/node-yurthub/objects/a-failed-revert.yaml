# Generated from test/cases/node-yurthub.yaml by `make generate`. Do not edit.
apiVersion: v1
kind: Node
metadata:
  annotations:
    yurtgate.io/released-from: edge-a
  labels:
    openyurt.io/is-edge-worker: "true"
  name: n1
  uid: uid-n1
status:
  conditions:
  - reason: RevertFailed
    status: "True"
    type: YurtNodeConversionFailed
