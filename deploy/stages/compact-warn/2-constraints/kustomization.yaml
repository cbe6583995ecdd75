# Generated from constraints/ by `make generate`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../../overlays/compact-warn]
components: [../../../components/stages/constraints]
