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
      request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHN01HOENBUUF3UERFVk1CTUdBMVVFQ2d3TWMzbHpkR1Z0T201dlpHVnpNU013SVFZRFZRUUREQnB6ZVhOMApaVzA2Ym05a1pUcHpkRzl5WlMweExYUnBiR3d0TVRBcU1BVUdBeXRsY0FNaEFFZlJaV1pNWmJhUnFybDRHVVN5CmRlcnk4U3lQNzBkVldZUTloVUF5eDNTZm9BQXdCUVlESzJWd0EwRUFubVFsd0l5dHlCekUxZ3VOeFpYRXRJR2sKck95UmFtSFIxaWFZbHNrc0cyZSt6UERjclFDeUN3MjQyL3RZY3ZyOVdMbko5NWtRV3BYelY3ZXhwWTlwQlE9PQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
      signerName: kubernetes.io/kube-apiserver-client-kubelet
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
    - system:masters
    username: kubernetes-admin
