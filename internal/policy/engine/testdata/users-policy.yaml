# Templates as users write them: Rego v0 that reads what the pack never does, CEL, and constraints with selectors.
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  name: largeimages
spec:
  crd:
    spec:
      names: {kind: LargeImages}
  targets:
    - target: admission.k8s.gatekeeper.sh
      rego: |
        package largeimages
        violation[{"msg": msg, "details": {"size": size}}] {
          size := input.review.object.status.images[_].sizeBytes
          size > 8000000000000000000
          records := data.inventory.cluster["yurtgate.io/v1alpha1"].NodePoolMembership
          msg := sprintf("an image of %v bytes, among %v pools", [size, count(records)])
        }
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: LargeImages
metadata:
  name: large-images
spec:
  enforcementAction: warn
  match:
    kinds: [{apiGroups: ["*"], kinds: [Node]}]
    labelSelector:
      matchLabels: {apps.openyurt.io/nodepool: edge-a}
---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  name: annotated
spec:
  crd:
    spec:
      names: {kind: Annotated}
  targets:
    - target: admission.k8s.gatekeeper.sh
      code:
        - engine: K8sNativeValidation
          source:
            validations:
              - expression: has(variables.anyObject.metadata.annotations)
                message: it has no annotations
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: Annotated
metadata:
  name: annotated
spec:
  enforcementAction: dryrun
  match:
    name: edge-*
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateImmutableFields
metadata:
  name: frozen
spec:
  match:
    scope: Cluster
  parameters:
    fields: [{path: spec.image}, {path: spec.type, default: Edge}, {path: "spec.disks[name=*].size", compare: quantity}]
---
# It must not be given what the default constraint has derived from other parameters.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: YurtgateNodePoolFixed
metadata:
  name: fixed-but-for-kubelets
spec:
  match:
    kinds: [{apiGroups: [""], kinds: [Node]}]
  parameters:
    exemptions: [{group: "system:nodes", reason: a trial}]
