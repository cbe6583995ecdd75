# Generated from test/cases/region-owner.yaml by `yurtgate rule build`. Do not edit.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: ExampleRegionOwner
metadata:
  name: region-owner
spec:
  enforcementAction: deny
  match:
    kinds:
    - apiGroups:
      - ""
      kinds:
      - Node
    - apiGroups:
      - apps.openyurt.io
      kinds:
      - NodePool
  parameters:
    contractors:
    - group: contractor-north
      region: north
    - group: contractor-south
      region: south
    exemptions: []
    regionLabel: example.com/region
