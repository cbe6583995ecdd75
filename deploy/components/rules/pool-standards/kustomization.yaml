# Generated from rego/pool-standards by `make generate`. Do not edit.
# Turns the rule pool-standards on in a per-rule overlay, and fails on a compact one.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [constraint.yaml]
# It follows node-pool-fixed, so that a trial refuses nothing and a custom pool label reaches it.
replacements:
  - source: {kind: YurtgateNodePoolFixed, name: node-pool-fixed, fieldPath: spec.enforcementAction}
    targets: [{select: {kind: YurtgatePoolStandards, name: pool-standards}, fieldPaths: [spec.enforcementAction]}]
  - source: {kind: YurtgateNodePoolFixed, name: node-pool-fixed, fieldPath: spec.parameters.poolLabel}
    targets: [{select: {kind: YurtgatePoolStandards, name: pool-standards}, fieldPaths: [spec.parameters.poolLabel]}]
