# Generated from test/cases/pool-standards.yaml by `make generate`. Do not edit.
apiVersion: v1
kind: Node
metadata:
  labels:
    apps.openyurt.io/nodepool: store-2
  name: n1
