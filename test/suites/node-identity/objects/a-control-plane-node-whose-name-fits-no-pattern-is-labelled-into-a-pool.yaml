# Generated from test/cases/node-identity.yaml by `make generate`. Do not edit.
apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  kind:
    group: ""
    kind: Node
    version: v1
  name: control-1
  object:
    apiVersion: v1
    kind: Node
    metadata:
      labels:
        apps.openyurt.io/nodepool: store-12
        node-role.kubernetes.io/control-plane: ""
      name: control-1
      uid: uid-1
  oldObject:
    apiVersion: v1
    kind: Node
    metadata:
      labels: {}
      name: control-1
      uid: uid-1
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
