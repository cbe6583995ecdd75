# For Argo CD, which applies an overlay whole: has your own constraints wait for their templates, as yurtgate's do.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {group: constraints.gatekeeper.sh}
    patch: |-
      apiVersion: v1
      kind: Any
      metadata:
        name: any
        annotations:
          argocd.argoproj.io/sync-wave: "1"
          argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
