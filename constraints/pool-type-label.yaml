apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgatePoolTypeLabel
metadata:
  name: pool-type-label
  labels:
    app.kubernetes.io/part-of: yurtgate
spec:
  enforcementAction: deny
  match:
    kinds:
      - apiGroups: [apps.openyurt.io]
        kinds: [NodePool]
  parameters:
    poolLabel: apps.openyurt.io/nodepool
    exemptions: []
