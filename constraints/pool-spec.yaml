apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgatePoolSpec
metadata:
  name: pool-spec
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
