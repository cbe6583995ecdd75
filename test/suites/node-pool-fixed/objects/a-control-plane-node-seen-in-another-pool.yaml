# Generated from test/cases/node-pool-fixed.yaml by `make generate`. Do not edit.
apiVersion: v1
kind: Node
metadata:
  labels:
    apps.openyurt.io/nodepool: edge-a
    node-role.kubernetes.io/control-plane: ""
  name: n1
  uid: uid-n1
