apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  operation: UPDATE
  kind: {group: "", version: v1, kind: Node}
  userInfo: {username: kubernetes-admin}
  oldObject:
    apiVersion: v1
    kind: Node
    metadata:
      name: berlin-till-1
      labels:
        apps.openyurt.io/nodepool: store-berlin
  object:
    apiVersion: v1
    kind: Node
    metadata:
      name: berlin-till-1
      labels:
        apps.openyurt.io/nodepool: store-lyon
