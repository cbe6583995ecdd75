apiVersion: v1
kind: ConfigMap
metadata:
  name: yurtgate-settings
  annotations:
    config.kubernetes.io/local-config: "true" # read by Kustomize, never applied
data:
  poolLabel: example.com/site
  edgeLabel: example.com/is-edge-worker
