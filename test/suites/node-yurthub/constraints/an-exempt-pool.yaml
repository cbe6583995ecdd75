# Generated from test/cases/node-yurthub.yaml by `make generate`. Do not edit.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateNodeYurthub
metadata:
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: node-yurthub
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
    - pool: cloud-a
      reason: site merger
    poolLabel: apps.openyurt.io/nodepool
  scopedEnforcementActions:
  - action: dryrun
    enforcementPoints:
    - name: audit.gatekeeper.sh
    - name: gator.gatekeeper.sh
