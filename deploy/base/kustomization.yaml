# The first stage. On its own it refuses nothing, and the controller writes only its records.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - crd/yurtgate.io_nodepoolmemberships.yaml
  - rbac.yaml
  - controller.yaml
  - syncset.yaml
  - ../../templates
labels:
  - pairs:
      app.kubernetes.io/part-of: yurtgate
      yurtgate.io/stage: base
commonAnnotations:
  argocd.argoproj.io/sync-wave: "0"
  argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
