apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
  - store-lyon.yaml
patches:
  - path: cold-storage.yaml
