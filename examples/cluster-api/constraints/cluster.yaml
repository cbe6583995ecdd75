---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateImmutableFields
metadata:
  name: cluster.cluster.x-k8s.io
spec:
  enforcementAction: deny
  match:
    kinds:
    - apiGroups:
      - cluster.x-k8s.io
      kinds:
      - Cluster
  parameters:
    fields:
    - emptyIsAbsent: true
      mode: setOnce
      path: spec.controlPlaneEndpoint
