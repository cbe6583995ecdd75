# Keeps the base stage of an overlay: all that no later stage takes, so that nothing is dropped.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {labelSelector: "yurtgate.io/stage in (constraints, webhooks)"}
    patch: &delete |-
      $patch: delete
      apiVersion: v1
      kind: Any
      metadata: {name: any}
  - target: {group: constraints.gatekeeper.sh, labelSelector: yurtgate.io/stage!=base}
    patch: *delete
