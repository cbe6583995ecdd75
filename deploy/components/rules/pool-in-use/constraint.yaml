apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgatePoolInUse
metadata:
  name: pool-in-use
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
      - apiGroups: [apps.openyurt.io]
        kinds: [NodePool, YurtAppSet]
      - apiGroups: [iot.openyurt.io]
        kinds: [PlatformAdmin]
      - apiGroups: [raven.openyurt.io]
        kinds: [Gateway]
  parameters:
    poolLabel: apps.openyurt.io/nodepool
    exemptions: []
