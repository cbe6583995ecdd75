# Generated from rego/pool-in-use by `make generate`. Do not edit.
# Turns the rule pool-in-use on in a per-rule overlay, and fails on a compact one.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [constraint.yaml, syncset.yaml]
# It follows node-pool-fixed, so that a trial refuses nothing and a custom pool label reaches it.
replacements:
  - source: {kind: YurtgateNodePoolFixed, name: node-pool-fixed, fieldPath: spec.enforcementAction}
    targets: [{select: {kind: YurtgatePoolInUse, name: pool-in-use}, fieldPaths: [spec.enforcementAction]}]
  - source: {kind: YurtgateNodePoolFixed, name: node-pool-fixed, fieldPath: spec.parameters.poolLabel}
    targets: [{select: {kind: YurtgatePoolInUse, name: pool-in-use}, fieldPaths: [spec.parameters.poolLabel]}]
