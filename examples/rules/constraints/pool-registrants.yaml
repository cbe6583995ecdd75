apiVersion: constraints.gatekeeper.sh/v1beta1
kind: ExamplePoolRegistrants
metadata:
  name: pool-registrants
spec:
  enforcementAction: deny
  match:
    kinds:
      - apiGroups: [""]
        kinds: [Node]
  parameters:
    pools:
      - name: store-berlin
        users: ["system:node:berlin-*"]
        groups: [site-installers]
    exemptions: []
