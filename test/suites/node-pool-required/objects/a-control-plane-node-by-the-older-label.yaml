# Generated from test/cases/node-pool-required.yaml by `make generate`. Do not edit.
apiVersion: v1
kind: Node
metadata:
  labels:
    node-role.kubernetes.io/master: ""
  name: n1
  uid: uid-n1
