# Generated from test/cases/immutable-fields.yaml by `make generate`. Do not edit.
apiVersion: example.com/v1
kind: Machine
metadata:
  name: m1
spec:
  image: debian-12
