# Generated from constraints/ by `make generate`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../dryrun
  - ../../compact/template
  - ../../compact/dryrun
components:
  - ../../components/compact-only
