apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateNodePoolRequired
metadata:
  name: node-pool-required
  labels:
    app.kubernetes.io/part-of: yurtgate
spec:
  enforcementAction: dryrun
  match:
    kinds:
      - apiGroups: [""]
        kinds: [Node]
  parameters:
    poolLabel: apps.openyurt.io/nodepool
    exemptions: []
