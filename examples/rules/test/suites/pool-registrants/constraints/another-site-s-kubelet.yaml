# Generated from test/cases/pool-registrants.yaml by `yurtgate rule build`. Do not edit.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: ExamplePoolRegistrants
metadata:
  name: pool-registrants
spec:
  enforcementAction: deny
  match:
    kinds:
    - apiGroups:
      - ""
      kinds:
      - Node
  parameters:
    exemptions: []
    pools:
    - groups:
      - site-installers
      name: store-berlin
      users:
      - system:node:berlin-*
