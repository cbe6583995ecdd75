# Generated from test/cases/immutable-fields.yaml by `make generate`. Do not edit.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateImmutableFields
metadata:
  name: machine-fields
spec:
  match:
    kinds:
    - apiGroups:
      - example.com
      kinds:
      - Machine
    - apiGroups:
      - apps.openyurt.io
      kinds:
      - NodePool
  parameters:
    fields:
    - emptyIsAbsent: true
      path: spec
