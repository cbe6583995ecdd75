apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateNodePoolRequired
metadata:
  name: node-pool-required
  labels:
    app.kubernetes.io/part-of: yurtgate
spec:
  enforcementAction: scoped
  scopedEnforcementActions:
    # As dryrun the rule refuses nothing, so the webhook need not spend time on it. To enforce it, set enforcementAction.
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
