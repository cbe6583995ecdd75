# The third stage. It fails closed, and needs components/ca-bundle or Gatekeeper's certificate rotation.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - webhooks.yaml
labels:
  - pairs:
      app.kubernetes.io/part-of: yurtgate
      yurtgate.io/stage: webhooks
commonAnnotations:
  argocd.argoproj.io/sync-wave: "2"
