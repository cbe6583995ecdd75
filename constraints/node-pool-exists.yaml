apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateNodePoolExists
metadata:
  name: node-pool-exists
  labels:
    app.kubernetes.io/part-of: yurtgate
spec:
  enforcementAction: scoped
  scopedEnforcementActions:
    # A join right after its pool's creation beats the cache.
    - action: warn
      enforcementPoints:
        - name: validation.gatekeeper.sh
    - action: deny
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
