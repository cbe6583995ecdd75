# Generated from deploy/ by `make generate`. Do not edit.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: yurtgate-sync
  namespace: yurtgate-system
---
# Leader election.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: yurtgate-sync
  namespace: yurtgate-system
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [yurtgate-sync]
    verbs: [get, update]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: yurtgate-sync
  namespace: yurtgate-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: yurtgate-sync}
subjects:
  - {kind: ServiceAccount, name: yurtgate-sync, namespace: yurtgate-system}
---
# What the jobs read.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: yurtgate-sync
rules:
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [nodepools.apps.openyurt.io]
    verbs: [get]
  - apiGroups: [apps.openyurt.io]
    resources: [nodepools]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: yurtgate-sync
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: yurtgate-sync}
subjects:
  - {kind: ServiceAccount, name: yurtgate-sync, namespace: yurtgate-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: yurtgate-sync-records
rules:
  - apiGroups: [yurtgate.io]
    resources: [nodepoolmemberships]
    verbs: [list, watch, create, update, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: yurtgate-sync-records
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: yurtgate-sync-records}
subjects:
  - {kind: ServiceAccount, name: yurtgate-sync, namespace: yurtgate-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: yurtgate-sync-yurthub
  namespace: kube-system
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: yurtgate-sync-yurthub
  namespace: kube-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: yurtgate-sync-yurthub}
subjects:
  - {kind: ServiceAccount, name: yurtgate-sync, namespace: yurtgate-system}
