# Generated from test/cases/pool-occupied.yaml by `make generate`. Do not edit.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgatePoolOccupied
metadata:
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: pool-occupied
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
      reason: the controller is gone
    poolLabel: apps.openyurt.io/nodepool
