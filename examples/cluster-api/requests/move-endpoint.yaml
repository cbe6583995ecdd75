# Refused: the endpoint is already set.
apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  operation: UPDATE
  kind: {group: cluster.x-k8s.io, version: v1beta2, kind: Cluster}
  namespace: sites
  name: harbour
  oldObject:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    metadata: {namespace: sites, name: harbour}
    spec:
      controlPlaneEndpoint: {host: harbour.example.com, port: 6443}
  object:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    metadata: {namespace: sites, name: harbour}
    spec:
      controlPlaneEndpoint: {host: quay.example.com, port: 6443}
