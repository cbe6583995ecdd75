# Generated from deploy/ by `make generate`. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: yurtgate-sync-own-attributes
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base}
  annotations: {argocd.argoproj.io/sync-wave: "0"}
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [patch]
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: yurtgate-sync-own-attributes
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base}
  annotations: {argocd.argoproj.io/sync-wave: "0"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: yurtgate-sync-own-attributes}
subjects:
  - {kind: ServiceAccount, name: yurtgate-sync, namespace: yurtgate-system}
