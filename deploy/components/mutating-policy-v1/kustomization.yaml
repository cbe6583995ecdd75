# components/mutating-policy for Kubernetes 1.36 and later, which serve it as v1.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components:
  - ../mutating-policy
patches:
  - target: {kind: "MutatingAdmissionPolicy(Binding)?", name: yurtgate}
    patch: |-
      - {op: replace, path: /apiVersion, value: admissionregistration.k8s.io/v1}
