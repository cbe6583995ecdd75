# For the Prometheus Operator. No overlay includes this, since it needs that operator's CRDs.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: yurtgate-system
resources:
  - podmonitor.yaml
  - alerts.yaml
