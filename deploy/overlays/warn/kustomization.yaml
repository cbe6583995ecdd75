# Generated from constraints/ by `make generate`. Do not edit.
# A trial: nothing is refused, nothing fails closed, and the controller writes only its records.
# Each rule is set on its own, since a blanket enforcementAction would override the scoped ones.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
  - ../../constraints
patches:
  - target: {group: constraints.gatekeeper.sh, name: node-pool-exists}
    patch: |-
      - {op: replace, path: /spec/scopedEnforcementActions/1/action, value: warn}
  - target: {group: constraints.gatekeeper.sh, name: node-pool-fixed}
    patch: |-
      - {op: replace, path: /spec/enforcementAction, value: warn}
  - target: {group: constraints.gatekeeper.sh, name: node-pool-terminating}
    patch: |-
      - {op: replace, path: /spec/enforcementAction, value: warn}
  - target: {group: constraints.gatekeeper.sh, name: node-role}
    patch: |-
      - {op: replace, path: /spec/enforcementAction, value: warn}
  - target: {group: constraints.gatekeeper.sh, name: pool-api-version}
    patch: |-
      - {op: replace, path: /spec/enforcementAction, value: warn}
  - target: {group: constraints.gatekeeper.sh, name: pool-fields-fixed}
    patch: |-
      - {op: replace, path: /spec/enforcementAction, value: warn}
  - target: {group: constraints.gatekeeper.sh, name: pool-occupied}
    patch: |-
      - {op: replace, path: /spec/enforcementAction, value: warn}
  - target: {group: constraints.gatekeeper.sh, name: pool-spec}
    patch: |-
      - {op: replace, path: /spec/enforcementAction, value: warn}
  - target: {group: constraints.gatekeeper.sh, name: pool-type-label}
    patch: |-
      - {op: replace, path: /spec/enforcementAction, value: warn}
