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
      request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlITk1JR0FBZ0VBTUUweEdUQVhCZ05WQkFvTUVHOXdaVzU1ZFhKME9ubDFjblJvZFdJeEZUQVRCZ05WQkFvTQpESE41YzNSbGJUcHViMlJsY3pFWk1CY0dBMVVFQXd3UWMzbHpkR1Z0T201dlpHVTZaR010TVRBcU1BVUdBeXRsCmNBTWhBRVVkaVBCM2ZnbHFXdHgwL2tmOEpjbE9qR0QveThkbFU2b0w2V3ZNSlZNYW9BQXdCUVlESzJWd0EwRUEKd3dxVENGYjZQOFRia0Nzb05ZOTN2cmFCbVZmR0dMMEphTmpvV1JyTUVyem9pbWJkTHc4RmJYaHVIWmI3VW9vegpzeVdUbThYZnNCOXc3Z1VPWHViTEFRPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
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
