# Generated from deploy/ by `make generate`. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: yurtgate-sync-ca-bundle
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base}
  annotations: {argocd.argoproj.io/sync-wave: "0"}
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    verbs: [list, watch]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [yurtgate]
    verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: yurtgate-sync-ca-bundle
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: base}
  annotations: {argocd.argoproj.io/sync-wave: "0"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: yurtgate-sync-ca-bundle}
subjects:
  - {kind: ServiceAccount, name: yurtgate-sync, namespace: yurtgate-system}
