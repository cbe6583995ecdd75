# Generated from constraints/ by `make generate`. Do not edit.
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateRules
metadata:
  name: yurtgate-deny
  labels:
    app.kubernetes.io/part-of: yurtgate
spec:
  enforcementAction: deny
  match:
    kinds:
      - apiGroups: [""]
        kinds: [Node]
      - apiGroups: [apps.openyurt.io]
        kinds: [NodePool]
  parameters:
    poolLabel: apps.openyurt.io/nodepool
    rules: {}
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateRules
metadata:
  name: yurtgate-warn
  labels:
    app.kubernetes.io/part-of: yurtgate
  annotations:
    yurtgate.io/level: warn
spec:
  enforcementAction: warn
  match:
    kinds:
      - apiGroups: [""]
        kinds: [Node]
      - apiGroups: [apps.openyurt.io]
        kinds: [NodePool]
  parameters:
    poolLabel: apps.openyurt.io/nodepool
    rules:
      node-pool-exists:
        exemptions: []
      node-pool-fixed:
        exemptions: []
      node-pool-terminating:
        exemptions: []
      node-role:
        exemptions: []
      pool-api-version:
        exemptions: []
      pool-fields-fixed:
        exemptions: []
      pool-occupied:
        exemptions: []
      pool-spec:
        exemptions: []
      pool-type-label:
        exemptions: []
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateRules
metadata:
  name: yurtgate-dryrun
  labels:
    app.kubernetes.io/part-of: yurtgate
spec:
  enforcementAction: dryrun
  match:
    kinds:
      - apiGroups: [""]
        kinds: [Node]
      - apiGroups: [apps.openyurt.io]
        kinds: [NodePool]
  parameters:
    poolLabel: apps.openyurt.io/nodepool
    rules:
      node-own-attributes:
        exemptions: []
      node-pool-required:
        exemptions: []
      node-yurthub:
        exemptions: []
