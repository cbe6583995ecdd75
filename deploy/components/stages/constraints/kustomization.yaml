# Keeps the constraints stage of an overlay: every constraint, unless its label yurtgate.io/stage names another stage.
# A target cannot say "any other group", so what stays is marked first. The mark is no label, since install prunes by those.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {group: constraints.gatekeeper.sh, labelSelector: "yurtgate.io/stage notin (base, webhooks)"}
    patch: &mark |-
      apiVersion: v1
      kind: Any
      metadata: {name: any, annotations: {yurtgate.io/kept: "true"}}
  - target: {labelSelector: yurtgate.io/stage=constraints}
    patch: *mark
  - target: {annotationSelector: yurtgate.io/kept!=true}
    patch: |-
      $patch: delete
      apiVersion: v1
      kind: Any
      metadata: {name: any}
  - target: {annotationSelector: yurtgate.io/kept}
    patch: |-
      - {op: remove, path: /metadata/annotations/yurtgate.io~1kept}
