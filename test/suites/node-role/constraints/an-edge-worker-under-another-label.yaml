# Generated from test/cases/node-role.yaml by `make generate`. Do not edit.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateNodeRole
metadata:
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: node-role
spec:
  enforcementAction: deny
  match:
    kinds:
    - apiGroups:
      - ""
      kinds:
      - Node
  parameters:
    edgeLabel: example.com/is-edge-worker
    exemptions: []
    poolLabel: apps.openyurt.io/nodepool
