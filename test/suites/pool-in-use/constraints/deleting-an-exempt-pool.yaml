# Generated from test/cases/pool-in-use.yaml by `make generate`. Do not edit.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgatePoolInUse
metadata:
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
    argocd.argoproj.io/sync-wave: "1"
  labels:
    app.kubernetes.io/part-of: yurtgate
    yurtgate.io/stage: constraints
  name: pool-in-use
spec:
  enforcementAction: deny
  match:
    kinds:
    - apiGroups:
      - apps.openyurt.io
      kinds:
      - NodePool
      - YurtAppSet
    - apiGroups:
      - iot.openyurt.io
      kinds:
      - PlatformAdmin
    - apiGroups:
      - raven.openyurt.io
      kinds:
      - Gateway
  parameters:
    exemptions:
    - pool: edge-a
      reason: The lab is rebuilt every week
    poolLabel: apps.openyurt.io/nodepool
