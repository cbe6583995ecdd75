# Generated from test/cases/node-role.yaml by `make generate`. Do not edit.
apiVersion: v1
kind: Node
metadata:
  labels:
    apps.openyurt.io/nodepool: cloud-a
    example.com/is-edge-worker: "true"
  name: n1
  uid: uid-n1
