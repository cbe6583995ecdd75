# Generated from rego/pool-standards by `make generate`. Do not edit.
# Turns the rule pool-standards on in a compact overlay, in the constraint of that overlay's level.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: []
patches:
  - target: {kind: YurtgateRules, annotationSelector: yurtgate.io/level}
    patch: |-
      - {op: add, path: /spec/parameters/rules/pool-standards, value: {exemptions: []}}
# This changes nothing. It fails on a per-rule overlay, where the patch would miss without a word.
replacements:
  - source: {kind: YurtgateRules, name: yurtgate-deny, fieldPath: kind}
    targets: [{select: {kind: YurtgateRules}, fieldPaths: [kind]}]
