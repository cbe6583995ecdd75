apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateNodeRole
metadata:
  name: node-role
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
