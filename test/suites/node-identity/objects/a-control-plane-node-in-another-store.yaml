# Generated from test/cases/node-identity.yaml by `make generate`. Do not edit.
apiVersion: v1
kind: Node
metadata:
  labels:
    apps.openyurt.io/nodepool: store-12
    node-role.kubernetes.io/control-plane: ""
  name: store-1-till-1
  uid: uid-1
