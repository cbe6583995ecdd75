# Generated from test/cases/node-pool-exists.yaml by `make generate`. Do not edit.
apiVersion: v1
kind: Node
metadata:
  labels:
    apps.openyurt.io/nodepool: edge-a
  name: n1
  uid: uid-n1
