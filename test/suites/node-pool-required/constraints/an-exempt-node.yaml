# Generated from test/cases/node-pool-required.yaml by `make generate`. Do not edit.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateNodePoolRequired
metadata:
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: node-pool-required
spec:
  enforcementAction: scoped
  match:
    kinds:
    - apiGroups:
      - ""
      kinds:
      - Node
  parameters:
    exemptions:
    - node: n1
      reason: site merger
    poolLabel: apps.openyurt.io/nodepool
  scopedEnforcementActions:
  - action: dryrun
    enforcementPoints:
    - name: audit.gatekeeper.sh
    - name: gator.gatekeeper.sh
