# Generated from constraints/ by `make generate`. Do not edit.
# Takes the per-rule form out of an overlay that has the compact form too.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {group: constraints.gatekeeper.sh, labelSelector: app.kubernetes.io/part-of=yurtgate, name: "node-own-attributes|node-pool-exists|node-pool-fixed|node-pool-required|node-pool-terminating|node-role|node-yurthub|pool-api-version|pool-fields-fixed|pool-occupied|pool-spec|pool-type-label"}
    patch: &delete |-
      $patch: delete
      apiVersion: v1
      kind: Any
      metadata: {name: any}
  - target: {kind: ConstraintTemplate, name: "yurtgatenodeownattributes|yurtgatenodepoolexists|yurtgatenodepoolfixed|yurtgatenodepoolrequired|yurtgatenodepoolterminating|yurtgatenoderole|yurtgatenodeyurthub|yurtgatepoolapiversion|yurtgatepoolfieldsfixed|yurtgatepooloccupied|yurtgatepoolspec|yurtgatepooltypelabel"}
    patch: *delete
