# METADATA
# description: Builders for the unit tests. No rule imports them, so no template holds them.
package lib.given_test

node(labels) := {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "n1", "uid": "uid-n1", "labels": labels}}

member(name) := node({"apps.openyurt.io/nodepool": name})

annotated(subject, annotations) := object.union(subject, {"metadata": {"annotations": annotations}})

pool(version, spec) := {
	"apiVersion": concat("/", ["apps.openyurt.io", version]),
	"kind": "NodePool",
	"metadata": {"name": "a", "uid": "uid-a"},
	"spec": spec,
}

audit(subject) := _review("", null, subject)

create(subject) := _review("CREATE", null, subject)

update(old, new) := _review("UPDATE", old, new)

delete(subject) := object.union(_review("DELETE", subject, subject), {"review": {"object": null}})

by(request, user) := object.union(request, {"review": {"userInfo": user}})

parameters(request, values) := object.union(request, {"parameters": values})

kubelet := {"username": "system:node:n1", "groups": ["system:nodes"]}

# The record of the pool a.
inventory(spec) := {"cluster": {"yurtgate.io/v1alpha1": {"NodePoolMembership": {"a": {"spec": object.union(
	{"format": 1, "guarded": true, "count": 0, "pool": {"uid": "uid-a", "type": "Edge", "storedVersion": "v1beta2"}},
	spec,
)}}}}}

causes(violations) := sort([violation.details.cause | some violation in violations])

_review(operation, old, new) := {"parameters": {}, "review": {
	"kind": {"kind": new.kind, "version": regex.replace(new.apiVersion, `.*/`, "")},
	"operation": operation,
	"userInfo": {},
	"oldObject": old,
	"object": new,
}}
