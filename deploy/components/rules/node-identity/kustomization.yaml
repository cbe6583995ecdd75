# Generated from rego/node-identity by `make generate`. Do not edit.
# Turns the rule node-identity on in a per-rule overlay, and fails on a compact one.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [constraint.yaml]
# It follows node-pool-fixed, so that a trial refuses nothing and a custom pool label reaches it.
replacements:
  - source: {kind: YurtgateNodePoolFixed, name: node-pool-fixed, fieldPath: spec.enforcementAction}
    targets: [{select: {kind: YurtgateNodeIdentity, name: node-identity}, fieldPaths: [spec.enforcementAction]}]
  - source: {kind: YurtgateNodePoolFixed, name: node-pool-fixed, fieldPath: spec.parameters.poolLabel}
    targets: [{select: {kind: YurtgateNodeIdentity, name: node-identity}, fieldPaths: [spec.parameters.poolLabel]}]
