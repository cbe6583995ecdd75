# Generated from test/cases/node-identity.yaml by `make generate`. Do not edit.
apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  kind:
    group: certificates.k8s.io
    kind: CertificateSigningRequest
    version: v1
  name: csr-1
  object:
    apiVersion: certificates.k8s.io/v1
    kind: CertificateSigningRequest
    metadata:
      name: csr-1
    spec:
      request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHN01HOENBUUF3UERFY01Cb0dBMVVFQ2d3VGIzQmxibmwxY25RNmVYVnlkSFIxYm01bGJERWNNQm9HQTFVRQpBd3dUZEhWdWJtVnNMV0ZuWlc1MExXTnNhV1Z1ZERBcU1BVUdBeXRsY0FNaEFQZytod1BaSkNvMVpCd2htSzJzCkxLMlIrTWpVaitrTUNQbnhCNmFTMDgxRm9BQXdCUVlESzJWd0EwRUFOc0kwVVRybElYbWR2REgvMVFPVU8rRkcKUHgyWkJuOG43UHZrV08rcm12c2xGV0VZeDRFWTVNcU51Z1hXYlpwdFE0bDhQenZJUVN3MzdnM1c5Vld1RFE9PQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
      signerName: kubernetes.io/kube-apiserver-client
  oldObject: null
  operation: CREATE
  options: null
  resource:
    group: certificates.k8s.io
    resource: certificatesigningrequests
    version: v1
  uid: ""
  userInfo:
    groups:
    - system:nodes
    username: system:node:store-1-till-1
