# Adds the type label to each pool that lacks it.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - rbac.yaml
patches:
  - target: {kind: Deployment, name: yurtgate-sync}
    patch: |-
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --jobs=type-label}
