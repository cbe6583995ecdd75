# Generated from test/cases/node-own-attributes.yaml by `make generate`. Do not edit.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateNodeOwnAttributes
metadata:
  annotations:
    yurtgate.io/installed-action: deny
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: node-own-attributes
spec:
  enforcementAction: dryrun
  match:
    kinds:
    - apiGroups:
      - ""
      kinds:
      - Node
  parameters:
    exemptions:
    - pool: edge-a
      reason: site merger
    poolLabel: apps.openyurt.io/nodepool
