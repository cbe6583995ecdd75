# Generated from test/cases/node-role.yaml by `make generate`. Do not edit.
apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  kind:
    group: ""
    kind: Node
    version: v1
  name: n1
  object:
    apiVersion: v1
    kind: Node
    metadata:
      annotations:
        yurtgate.io/released-from: edge-a
      labels:
        apps.openyurt.io/nodepool: edge-a
        node-role.kubernetes.io/control-plane: ""
      name: n1
      uid: uid-n1
  oldObject:
    apiVersion: v1
    kind: Node
    metadata:
      annotations:
        yurtgate.io/released-from: edge-a
      labels:
        node-role.kubernetes.io/control-plane: ""
      name: n1
      uid: uid-n1
  operation: UPDATE
  options: null
  resource:
    group: ""
    resource: nodes
    version: v1
  uid: ""
  userInfo:
    groups:
    - system:masters
    username: kubernetes-admin
