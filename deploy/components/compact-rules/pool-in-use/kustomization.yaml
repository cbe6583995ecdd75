# Generated from rego/pool-in-use by `make generate`. Do not edit.
# Turns the rule pool-in-use on in a compact overlay, in the constraint of that overlay's level.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [syncset.yaml]
patches:
  - target: {kind: YurtgateRules, annotationSelector: yurtgate.io/level}
    patch: |-
      - {op: add, path: /spec/parameters/rules/pool-in-use, value: {exemptions: []}}
      - {op: add, path: /spec/match/kinds/-, value: {apiGroups: [apps.openyurt.io], kinds: [YurtAppSet]}}
      - {op: add, path: /spec/match/kinds/-, value: {apiGroups: [iot.openyurt.io], kinds: [PlatformAdmin]}}
      - {op: add, path: /spec/match/kinds/-, value: {apiGroups: [raven.openyurt.io], kinds: [Gateway]}}
# This changes nothing. It fails on a per-rule overlay, where the patch would miss without a word.
replacements:
  - source: {kind: YurtgateRules, name: yurtgate-deny, fieldPath: kind}
    targets: [{select: {kind: YurtgateRules}, fieldPaths: [kind]}]
