# Generated from deploy/ by `make generate`. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: yurtgate-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
  annotations:
    # While Gatekeeper is down it refuses every write of a Namespace, which would keep Flux from going back to a trial.
    kustomize.toolkit.fluxcd.io/ssa: IfNotPresent
