# Generated from test/cases/node-yurthub.yaml by `make generate`. Do not edit.
apiVersion: v1
kind: Node
metadata:
  labels:
    apps.openyurt.io/nodepool: cloud-a
    node-role.kubernetes.io/control-plane: ""
    openyurt.io/is-edge-worker: "false"
  name: n1
  uid: uid-n1
