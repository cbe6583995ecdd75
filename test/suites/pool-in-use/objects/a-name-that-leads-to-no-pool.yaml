# Generated from test/cases/pool-in-use.yaml by `make generate`. Do not edit.
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: till
  namespace: shop
spec:
  pools:
  - edge-a
  - edge-b
