# Generated from constraints/ by `make generate`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../deny
  - ../../compact/template
  - ../../compact/deny
components:
  - ../../components/compact-only
