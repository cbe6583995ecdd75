# Generated from constraints/ by `make generate`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../warn
  - ../../compact/template
  - ../../compact/warn
components:
  - ../../components/compact-only
