# Generated from test/cases/node-identity.yaml by `make generate`. Do not edit.
apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  kind:
    group: ""
    kind: Node
    version: v1
  name: store-1-till-1
  object:
    apiVersion: v1
    kind: Node
    metadata:
      labels:
        apps.openyurt.io/nodepool: store-12
        node-role.kubernetes.io/control-plane: ""
      name: store-1-till-1
      uid: uid-1
  oldObject:
    apiVersion: v1
    kind: Node
    metadata:
      labels: {}
      name: store-1-till-1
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
