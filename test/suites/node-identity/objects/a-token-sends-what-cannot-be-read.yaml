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
      request: bm90IGEgcmVxdWVzdA==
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
    - system:bootstrappers
    - system:bootstrappers:pool:store-1
    username: system:bootstrap:abcdef
