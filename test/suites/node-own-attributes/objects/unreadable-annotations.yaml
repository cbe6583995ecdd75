# Generated from test/cases/node-own-attributes.yaml by `make generate`. Do not edit.
apiVersion: v1
kind: Node
metadata:
  annotations:
    nodepool.openyurt.io/previous-attributes: not JSON
    yurtgate.io/own-attributes: '{"labels":["tier"]}'
  labels:
    apps.openyurt.io/nodepool: edge-a
  name: n1
  uid: uid-n1
