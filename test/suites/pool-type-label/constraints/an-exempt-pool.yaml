# Generated from test/cases/pool-type-label.yaml by `make generate`. Do not edit.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgatePoolTypeLabel
metadata:
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: pool-type-label
spec:
  enforcementAction: deny
  match:
    kinds:
    - apiGroups:
      - apps.openyurt.io
      kinds:
      - NodePool
  parameters:
    exemptions:
    - pool: edge-a
      reason: site merger
    poolLabel: apps.openyurt.io/nodepool
