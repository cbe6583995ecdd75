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
patches:
  # Without its controller job this rule would stall OpenYurt. components/own-attributes turns on both.
  - target: {group: constraints.gatekeeper.sh, name: node-own-attributes}
    patch: |-
      - {op: replace, path: /spec/enforcementAction, value: dryrun}
