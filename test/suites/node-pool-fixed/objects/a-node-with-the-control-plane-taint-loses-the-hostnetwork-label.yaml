# Generated from test/cases/node-pool-fixed.yaml by `make generate`. Do not edit.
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
      labels:
        apps.openyurt.io/nodepool: edge-a
      name: n1
      uid: uid-n1
    spec:
      taints:
      - effect: NoSchedule
        key: node-role.kubernetes.io/master
  oldObject:
    apiVersion: v1
    kind: Node
    metadata:
      labels:
        apps.openyurt.io/nodepool: edge-a
        nodepool.openyurt.io/hostnetwork: "true"
      name: n1
      uid: uid-n1
    spec:
      taints:
      - effect: NoSchedule
        key: node-role.kubernetes.io/master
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
