apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  operation: UPDATE
  kind: {group: "", version: v1, kind: Node}
  userInfo: {username: deployer, groups: [lab-operators]}
  oldObject:
    apiVersion: v1
    kind: Node
    metadata: {name: bench-1, labels: {apps.openyurt.io/nodepool: store-berlin}}
  object:
    apiVersion: v1
    kind: Node
    metadata: {name: bench-1, labels: {apps.openyurt.io/nodepool: staging}}
