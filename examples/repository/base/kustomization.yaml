# What every cluster has.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../policy
  - lab.yaml
  - warehouse.yaml
