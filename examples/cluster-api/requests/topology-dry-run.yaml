# Admitted: the topology controller only asks what would change. Without dryRun it is refused.
apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  operation: UPDATE
  dryRun: true
  kind: {group: controlplane.cluster.x-k8s.io, version: v1beta2, kind: KubeadmControlPlaneTemplate}
  namespace: sites
  name: small
  oldObject:
    apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    kind: KubeadmControlPlaneTemplate
    metadata: {namespace: sites, name: small}
    spec:
      template:
        spec:
          remediation: {maxRetry: 3}
  object:
    apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    kind: KubeadmControlPlaneTemplate
    metadata:
      namespace: sites
      name: small
      annotations: {topology.cluster.x-k8s.io/dry-run: ""}
    spec:
      template:
        spec:
          remediation: {maxRetry: 5}
