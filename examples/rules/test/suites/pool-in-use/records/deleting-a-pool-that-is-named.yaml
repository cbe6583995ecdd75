# Generated from test/cases/pool-in-use.yaml by `yurtgate rule build`. Do not edit.
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: checkout
  namespace: retail
spec:
  pools:
  - store-berlin
  - store-lyon
