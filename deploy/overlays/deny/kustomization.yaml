# Every rule at its default action, with our webhooks and all of the controller's jobs.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
  - ../../constraints
  - ../../webhooks
components:
  - ../../components/finalizer
  - ../../components/type-label
  - ../../components/ca-bundle
  - ../../components/own-attributes
