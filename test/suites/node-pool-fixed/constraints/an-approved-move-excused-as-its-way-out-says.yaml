# Generated from test/cases/node-pool-fixed.yaml by `make generate`. Do not edit.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateNodePoolFixed
metadata:
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: node-pool-fixed
spec:
  enforcementAction: deny
  match:
    kinds:
    - apiGroups:
      - ""
      kinds:
      - Node
  parameters:
    exemptions:
    - approver: policy-team
      node: n1
      pool: edge-a
      reason: site merger
      ticket: OPS-7
    poolLabel: apps.openyurt.io/nodepool
