# The obvious way to guard a pool: sync every Node into Gatekeeper, and scan them.
apiVersion: syncset.gatekeeper.sh/v1alpha1
kind: SyncSet
metadata: {name: nodes}
spec:
  gvks: [{group: "", version: v1, kind: Node}]
---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: scan}
spec:
  crd: {spec: {names: {kind: Scan}}}
  targets:
    - target: admission.k8s.gatekeeper.sh
      rego: |
        package scan
        violation[{"msg": msg}] {
          input.review.operation == "DELETE"
          pool := input.review.oldObject.metadata.name
          members := {name | data.inventory.cluster.v1.Node[name].metadata.labels["apps.openyurt.io/nodepool"] == pool}
          count(members) > 0
          msg := sprintf("it has %v nodes", [count(members)])
        }
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: Scan
metadata: {name: scan}
spec:
  match: {kinds: [{apiGroups: [apps.openyurt.io], kinds: [NodePool]}]}
