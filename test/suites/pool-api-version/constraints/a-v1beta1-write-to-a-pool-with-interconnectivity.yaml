# Generated from test/cases/pool-api-version.yaml by `make generate`. Do not edit.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgatePoolApiVersion
metadata:
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: pool-api-version
spec:
  enforcementAction: deny
  match:
    kinds:
    - apiGroups:
      - apps.openyurt.io
      kinds:
      - NodePool
  parameters:
    exemptions: []
    poolLabel: apps.openyurt.io/nodepool
