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
      request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHMk1Hb0NBUUF3TnpFVk1CTUdBMVVFQ2d3TWMzbHpkR1Z0T201dlpHVnpNUjR3SEFZRFZRUUREQlZ6ZVhOMApaVzA2Ym05a1pUcGpiMjUwY205c0xURXdLakFGQmdNclpYQURJUUNWQ1E3ZjFiVVZXbmErczdFWXQ3Z1FxQ3haCktzNElqT283UU9MempIRWFlNkFBTUFVR0F5dGxjQU5CQUd0NytITlRSMzVhNUM5Mk9MNmk2Nk8vN0ZMYjBYcVAKTVBWYWZxaHk1NFR2RHlwNGpoSjMybTBkeWxnY3BSVVYyRmc2UDlsV0tuTnltYTA4MS9EdnZ3Zz0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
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
    - system:bootstrappers:kubeadm:default-node-token
    username: system:bootstrap:abcdef
