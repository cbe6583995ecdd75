# METADATA
# description: What is being reviewed, and who asks for it.
package lib.request

# Gatekeeper's audit, and gator on a plain object, review with no operation.
is_audit if object.get(input.review, "operation", "") == ""

is_create if input.review.operation == "CREATE"

is_update if input.review.operation == "UPDATE"

is_delete if input.review.operation == "DELETE"

is_write if input.review.operation in {"CREATE", "UPDATE"}

# On a DELETE this is the stored object. Gatekeeper copies that into review.object, but its CEL
# driver empties the field again, in the review that both drivers share, if a CEL constraint matches too.
new := input.review.oldObject if {
	is_delete
} else := input.review.object

# Empty unless this is an update, so that a create or an audit finds everything new.
default old := {}

old := input.review.oldObject if {
	is_update
	is_object(input.review.oldObject)
}

# Not the request's own name, which deletecollection leaves empty.
name := object.get(new, ["metadata", "name"], "")

by_kubelet if startswith(input.review.userInfo.username, "system:node:")

by_kubelet if "system:nodes" in input.review.userInfo.groups

by_controller if input.review.userInfo.username == "system:serviceaccount:yurtgate-system:yurtgate-sync"
