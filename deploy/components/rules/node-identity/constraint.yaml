# The API server refuses this until spec.parameters.names is added: with no names, no node could join a pool.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateNodeIdentity
metadata:
  name: node-identity
  labels:
    app.kubernetes.io/part-of: yurtgate
    yurtgate.io/stage: constraints
  annotations:
    argocd.argoproj.io/sync-wave: "1"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  enforcementAction: deny
  match:
    kinds:
      - apiGroups: [""]
        kinds: [Node]
      - apiGroups: [certificates.k8s.io]
        kinds: [CertificateSigningRequest]
  parameters:
    poolLabel: apps.openyurt.io/nodepool
    exemptions: []
