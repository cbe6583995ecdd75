# Flux and Argo CD leave these in place, so that a trial's controller can take back the finalizers.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: yurtgate-sync-finalizer
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base}
  annotations:
    argocd.argoproj.io/sync-wave: "0"
    argocd.argoproj.io/sync-options: Prune=false
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    kustomize.toolkit.fluxcd.io/prune: disabled
rules:
  - apiGroups: [apps.openyurt.io]
    resources: [nodepools]
    verbs: [patch]
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: yurtgate-sync-finalizer
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base}
  annotations:
    argocd.argoproj.io/sync-wave: "0"
    argocd.argoproj.io/sync-options: Prune=false
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    kustomize.toolkit.fluxcd.io/prune: disabled
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: yurtgate-sync-finalizer}
subjects:
  - {kind: ServiceAccount, name: yurtgate-sync, namespace: yurtgate-system}
