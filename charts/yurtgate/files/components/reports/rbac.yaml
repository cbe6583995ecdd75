# Generated from deploy/ by `make generate`. Do not edit.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: yurtgate-reports
  namespace: yurtgate-system
  labels: {app.kubernetes.io/part-of: yurtgate}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: yurtgate-reports
  labels: {app.kubernetes.io/part-of: yurtgate}
rules:
  - apiGroups: [""]
    resources: [nodes, pods]
    verbs: [list]
  - apiGroups: [apps.openyurt.io]
    resources: [nodepools]
    verbs: [list]
  # The optional rules node-identity and pool-in-use judge these.
  - apiGroups: [certificates.k8s.io]
    resources: [certificatesigningrequests]
    verbs: [list]
  - apiGroups: [apps.openyurt.io, iot.openyurt.io, raven.openyurt.io]
    resources: [yurtappsets, platformadmins, gateways]
    verbs: [list]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [nodepools.apps.openyurt.io]
    verbs: [get]
  - apiGroups: [yurtgate.io]
    resources: [nodepoolmemberships]
    verbs: [list]
  - apiGroups: [templates.gatekeeper.sh]
    resources: [constrainttemplates]
    verbs: [list]
  - apiGroups: [constraints.gatekeeper.sh]
    resources: ["*"]
    verbs: [list]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    verbs: [list]
  - apiGroups: [openreports.io]
    resources: [clusterreports]
    verbs: [list, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: yurtgate-reports
  labels: {app.kubernetes.io/part-of: yurtgate}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: yurtgate-reports}
subjects:
  - {kind: ServiceAccount, name: yurtgate-reports, namespace: yurtgate-system}
