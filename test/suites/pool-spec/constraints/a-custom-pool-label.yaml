# Generated from test/cases/pool-spec.yaml by `make generate`. Do not edit.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgatePoolSpec
metadata:
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: pool-spec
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
    poolLabel: example.com/site
