apiVersion: constraints.gatekeeper.sh/v1beta1
kind: ExamplePoolSize
metadata:
  name: pool-size
spec:
  enforcementAction: deny
  match:
    kinds:
      - apiGroups: [""]
        kinds: [Node]
      - apiGroups: [apps.openyurt.io]
        kinds: [NodePool]
  parameters:
    maxNodes: 50
    exemptions: []
