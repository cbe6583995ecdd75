# METADATA
# description: Builders for unit tests. A rule cannot import them.
package lib.given_test

# METADATA
# description: A Node named n1 with these labels.
node(labels) := {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "n1", "uid": "uid-n1", "labels": labels}}

# METADATA
# description: That Node in the named pool.
member(name) := node({"apps.openyurt.io/nodepool": name})

annotated(subject, annotations) := object.union(subject, {"metadata": {"annotations": annotations}})

# METADATA
# description: A NodePool named a, in an API version such as v1beta2.
pool(version, spec) := {
	"apiVersion": concat("/", ["apps.openyurt.io", version]),
	"kind": "NodePool",
	"metadata": {"name": "a", "uid": "uid-a"},
	"spec": spec,
}

# METADATA
# description: The input of an audit, for `with input as`.
audit(subject) := _review("", null, subject)

# METADATA
# description: The input of a CREATE.
create(subject) := _review("CREATE", null, subject)

# METADATA
# description: The input of an UPDATE.
update(old, new) := _review("UPDATE", old, new)

# METADATA
# description: The input of a DELETE.
delete(subject) := object.union(_review("DELETE", subject, subject), {"review": {"object": null}})

# METADATA
# description: That input as made by a user, who is an object with `username` and `groups`.
by(request, user) := object.union(request, {"review": {"userInfo": user}})

# METADATA
# description: That input with the constraint's parameters.
parameters(request, values) := object.union(request, {"parameters": values})

kubelet := {"username": "system:node:n1", "groups": ["system:nodes"]}

# METADATA
# description: A cache with a record of the pool a and these fields of its `spec`, for `with data.inventory as`.
inventory(spec) := {"cluster": {"yurtgate.io/v1alpha1": {"NodePoolMembership": {"a": {"spec": object.union(
	{"format": 1, "guarded": true, "count": 0, "pool": {"uid": "uid-a", "type": "Edge", "storedVersion": "v1beta2"}},
	spec,
)}}}}}

# METADATA
# description: The sorted `details.cause` of some violations.
causes(violations) := sort([violation.details.cause | some violation in violations])

_review(operation, old, new) := {"parameters": {}, "review": {
	"kind": {"kind": new.kind, "version": regex.replace(new.apiVersion, `.*/`, "")},
	"operation": operation,
	"userInfo": {},
	"oldObject": old,
	"object": new,
}}
