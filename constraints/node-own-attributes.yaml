apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateNodeOwnAttributes
metadata:
  name: node-own-attributes
  labels:
    app.kubernetes.io/part-of: yurtgate
  annotations:
    yurtgate.io/installed-action: deny
spec:
  # Denying without the controller's job would stall pools. deploy/components/own-attributes turns on both.
  enforcementAction: dryrun
  match:
    kinds:
      - apiGroups: [""]
        kinds: [Node]
  parameters:
    poolLabel: apps.openyurt.io/nodepool
    exemptions: []
