# Generated from constraints/ by `make generate`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [template.yaml]
labels:
  - pairs: {yurtgate.io/stage: base}
commonAnnotations:
  argocd.argoproj.io/sync-wave: "0"
  argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
