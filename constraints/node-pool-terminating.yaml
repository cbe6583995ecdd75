apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateNodePoolTerminating
metadata:
  name: node-pool-terminating
  labels:
    app.kubernetes.io/part-of: yurtgate
spec:
  enforcementAction: deny
  match:
    kinds:
      - apiGroups: [""]
        kinds: [Node]
  parameters:
    poolLabel: apps.openyurt.io/nodepool
    exemptions: []
