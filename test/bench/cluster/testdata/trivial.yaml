# The least that any Gatekeeper user pays for a Node update, and for a refused deletion.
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
        violation[{"msg": "no deletions"}] { input.review.operation == "DELETE" }
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: Trivial
metadata: {name: trivial}
spec:
  match: {kinds: [{apiGroups: [""], kinds: [Node]}, {apiGroups: [apps.openyurt.io], kinds: [NodePool]}]}
