---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateImmutableFields
metadata:
  name: kubeadmcontrolplanetemplate.controlplane.cluster.x-k8s.io
spec:
  enforcementAction: deny
  match:
    kinds:
    - apiGroups:
      - controlplane.cluster.x-k8s.io
      kinds:
      - KubeadmControlPlaneTemplate
  parameters:
    clusterAPIDryRun: true
    fields:
    - path: spec.template.spec
