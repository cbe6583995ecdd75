apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateNodeOwnAttributes
metadata:
  name: node-own-attributes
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
