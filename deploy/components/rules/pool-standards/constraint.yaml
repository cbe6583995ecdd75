apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgatePoolStandards
metadata:
  name: pool-standards
  labels:
    app.kubernetes.io/part-of: yurtgate
    yurtgate.io/stage: constraints
  annotations:
    argocd.argoproj.io/sync-wave: "1"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  enforcementAction: deny
  match:
    kinds:
      - apiGroups: [""]
        kinds: [Node]
      - apiGroups: [apps.openyurt.io]
        kinds: [NodePool]
  parameters:
    poolLabel: apps.openyurt.io/nodepool
    exemptions: []
