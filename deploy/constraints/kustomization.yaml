# The second stage. Gatekeeper must have turned each template into a CRD first.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../constraints
labels:
  - pairs:
      yurtgate.io/stage: constraints
commonAnnotations:
  argocd.argoproj.io/sync-wave: "1"
  argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
