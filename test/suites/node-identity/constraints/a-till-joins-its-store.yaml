# Generated from test/cases/node-identity.yaml by `make generate`. Do not edit.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateNodeIdentity
metadata:
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
    argocd.argoproj.io/sync-wave: "1"
  labels:
    app.kubernetes.io/part-of: yurtgate
    yurtgate.io/stage: constraints
  name: node-identity
spec:
  enforcementAction: deny
  match:
    kinds:
    - apiGroups:
      - ""
      kinds:
      - Node
    - apiGroups:
      - certificates.k8s.io
      kinds:
      - CertificateSigningRequest
  parameters:
    exemptions: []
    names:
    - pattern: (store-[0-9]+)-till-[0-9]+
      pool: $1
    - pattern: dc-[0-9]+
      pool: dc.north
    poolLabel: apps.openyurt.io/nodepool
