# The least that any Gatekeeper user pays for a Node update.
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: trivial}
spec:
  crd: {spec: {names: {kind: Trivial}}}
  targets:
    - target: admission.k8s.gatekeeper.sh
      rego: |
        package trivial
        violation[{"msg": "forbidden label"}] { input.review.object.metadata.labels.forbidden }
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: Trivial
metadata: {name: trivial}
spec:
  match: {kinds: [{apiGroups: [""], kinds: [Node]}]}
