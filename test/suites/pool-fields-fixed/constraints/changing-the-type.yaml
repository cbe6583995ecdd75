# Generated from test/cases/pool-fields-fixed.yaml by `make generate`. Do not edit.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgatePoolFieldsFixed
metadata:
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: pool-fields-fixed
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
