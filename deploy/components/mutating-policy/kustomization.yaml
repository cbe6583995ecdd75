# Sets the type label and the finalizer in a pool's create request. Only for use
# with components/finalizer, and on a cluster that serves MutatingAdmissionPolicy v1beta1.
# For Kubernetes 1.36 and later there is components/mutating-policy-v1.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - policy.yaml
