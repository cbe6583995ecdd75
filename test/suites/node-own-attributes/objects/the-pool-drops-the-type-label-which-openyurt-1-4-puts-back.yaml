# Generated from test/cases/node-own-attributes.yaml by `make generate`. Do not edit.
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
        nodepool.openyurt.io/previous-attributes: '{}'
      labels:
        apps.openyurt.io/nodepool: edge-a
        nodepool.openyurt.io/type: edge
      name: n1
      uid: uid-n1
  oldObject:
    apiVersion: v1
    kind: Node
    metadata:
      annotations:
        nodepool.openyurt.io/previous-attributes: '{"labels":{"nodepool.openyurt.io/type":"edge"}}'
      labels:
        apps.openyurt.io/nodepool: edge-a
        nodepool.openyurt.io/type: edge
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
    username: system:serviceaccount:kube-system:yurt-manager-nodepool-controller
