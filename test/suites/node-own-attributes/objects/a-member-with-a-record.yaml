# Generated from test/cases/node-own-attributes.yaml by `make generate`. Do not edit.
apiVersion: v1
kind: Node
metadata:
  annotations:
    nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"bronze"}}'
    yurtgate.io/own-attributes: '{"labels":{"tier":"gold"}}'
  labels:
    apps.openyurt.io/nodepool: edge-a
    tier: bronze
  name: n1
  uid: uid-n1
