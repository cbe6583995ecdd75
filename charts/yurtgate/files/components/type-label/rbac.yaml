# Generated from deploy/ by `make generate`. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: yurtgate-sync-type-label
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base}
  annotations: {argocd.argoproj.io/sync-wave: "0"}
rules:
  - apiGroups: [apps.openyurt.io]
    resources: [nodepools]
    verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: yurtgate-sync-type-label
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base}
  annotations: {argocd.argoproj.io/sync-wave: "0"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: yurtgate-sync-type-label}
subjects:
  - {kind: ServiceAccount, name: yurtgate-sync, namespace: yurtgate-system}
