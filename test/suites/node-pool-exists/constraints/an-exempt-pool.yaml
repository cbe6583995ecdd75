# Generated from test/cases/node-pool-exists.yaml by `make generate`. Do not edit.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateNodePoolExists
metadata:
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: node-pool-exists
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
    - pool: gone
      reason: site merger
    poolLabel: apps.openyurt.io/nodepool
  scopedEnforcementActions:
  - action: warn
    enforcementPoints:
    - name: validation.gatekeeper.sh
  - action: deny
    enforcementPoints:
    - name: audit.gatekeeper.sh
    - name: gator.gatekeeper.sh
