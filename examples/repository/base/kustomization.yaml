# The pools that every cluster has.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - lab.yaml
  - warehouse.yaml
