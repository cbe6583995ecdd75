---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateImmutableFields
metadata:
  name: edgecluster.infrastructure.cluster.x-k8s.io
spec:
  enforcementAction: deny
  match:
    kinds:
    - apiGroups:
      - infrastructure.cluster.x-k8s.io
      kinds:
      - EdgeCluster
  parameters:
    fields:
    - emptyIsAbsent: true
      mode: setOnce
      path: spec.controlPlaneEndpoint
    - default: main
      path: spec.site
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateImmutableFields
metadata:
  name: edgemachinetemplate.infrastructure.cluster.x-k8s.io
spec:
  enforcementAction: deny
  match:
    kinds:
    - apiGroups:
      - infrastructure.cluster.x-k8s.io
      kinds:
      - EdgeMachineTemplate
  parameters:
    clusterAPIDryRun: true
    fields:
    - path: spec.template.spec
