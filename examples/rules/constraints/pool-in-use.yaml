apiVersion: constraints.gatekeeper.sh/v1beta1
kind: ExamplePoolInUse
metadata:
  name: pool-in-use
spec:
  enforcementAction: deny
  match:
    kinds:
      - apiGroups: [apps.openyurt.io]
        kinds: [NodePool]
  parameters:
    exemptions: []
