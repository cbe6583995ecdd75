apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  operation: DELETE
  kind: {group: apps.openyurt.io, version: v1beta2, kind: NodePool}
  userInfo: {username: kubernetes-admin}
  oldObject:
    apiVersion: apps.openyurt.io/v1beta2
    kind: NodePool
    metadata:
      name: store-lyon
    spec:
      type: Edge
