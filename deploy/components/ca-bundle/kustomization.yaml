# Copies Gatekeeper's CA bundle into our webhooks. Only Gatekeeper 3.21 and later can do that themselves.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - rbac.yaml
patches:
  - target: {kind: Deployment, name: yurtgate-sync}
    patch: |-
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --jobs=ca-bundle}
