# Generated from test/cases/pool-standards.yaml by `make generate`. Do not edit.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgatePoolStandards
metadata:
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
    argocd.argoproj.io/sync-wave: "1"
  labels:
    app.kubernetes.io/part-of: yurtgate
    yurtgate.io/stage: constraints
  name: pool-standards
spec:
  enforcementAction: deny
  match:
    kinds:
    - apiGroups:
      - ""
      kinds:
      - Node
    - apiGroups:
      - apps.openyurt.io
      kinds:
      - NodePool
  parameters:
    exemptions: []
    poolLabel: apps.openyurt.io/nodepool
