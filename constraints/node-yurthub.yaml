apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateNodeYurthub
metadata:
  name: node-yurthub
  labels:
    app.kubernetes.io/part-of: yurtgate
spec:
  enforcementAction: scoped
  scopedEnforcementActions:
    # The rule refuses no request, so the webhook need not spend time on it.
    - action: dryrun
      enforcementPoints:
        - name: audit.gatekeeper.sh
        - name: gator.gatekeeper.sh
  match:
    kinds:
      - apiGroups: [""]
        kinds: [Node]
  parameters:
    poolLabel: apps.openyurt.io/nodepool
    exemptions: []
