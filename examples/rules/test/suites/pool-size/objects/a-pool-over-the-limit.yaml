# Generated from test/cases/pool-size.yaml by `yurtgate rule build`. Do not edit.
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: store-berlin
