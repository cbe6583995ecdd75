# For the Prometheus Operator. No overlay includes this, since it needs that operator's CRDs.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: yurtgate-system
resources:
  - podmonitor.yaml
  - alerts.yaml
configMapGenerator:
  - name: yurtgate-dashboard
    files: [yurtgate.json=dashboard.json]
    options:
      disableNameSuffixHash: true
      # Grafana's sidecar loads the ConfigMaps that have this label.
      labels: {grafana_dashboard: "1"}
