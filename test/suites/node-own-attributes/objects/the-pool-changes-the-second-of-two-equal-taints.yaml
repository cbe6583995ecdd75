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
        nodepool.openyurt.io/previous-attributes: '{"taints":[{"key":"k","value":"a","effect":"NoSchedule"},{"key":"k","value":"c","effect":"NoSchedule"}]}'
      labels:
        apps.openyurt.io/nodepool: edge-a
      name: n1
      uid: uid-n1
    spec:
      taints:
      - effect: NoSchedule
        key: k
        value: a
  oldObject:
    apiVersion: v1
    kind: Node
    metadata:
      annotations:
        nodepool.openyurt.io/previous-attributes: '{"taints":[{"key":"k","value":"a","effect":"NoSchedule"},{"key":"k","value":"b","effect":"NoSchedule"}]}'
      labels:
        apps.openyurt.io/nodepool: edge-a
      name: n1
      uid: uid-n1
    spec:
      taints:
      - effect: NoSchedule
        key: k
        value: a
  operation: UPDATE
  options: null
  resource:
    group: ""
    resource: nodes
    version: v1
  uid: ""
  userInfo:
    username: system:serviceaccount:kube-system:yurt-manager-nodepool-controller
