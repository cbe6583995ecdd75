# METADATA
# description: What is being reviewed, and who asks for it.
package lib.request

# METADATA
# description: >-
#   True in an audit, which has no operation, old object or user. gator reviews a plain object that way too.
is_audit if object.get(input.review, "operation", "") == ""

# METADATA
# description: True for a CREATE.
is_create if input.review.operation == "CREATE"

# METADATA
# description: True for an UPDATE.
is_update if input.review.operation == "UPDATE"

# METADATA
# description: True for a DELETE.
is_delete if input.review.operation == "DELETE"

# METADATA
# description: True for a CREATE or an UPDATE.
is_write if input.review.operation in {"CREATE", "UPDATE"}

# On a DELETE, Gatekeeper copies the stored object into review.object, but its CEL
# driver empties the field again, in the review that both drivers share, if a CEL constraint matches too.

# METADATA
# description: The object under review. For a DELETE it is the stored one.
new := input.review.oldObject if {
	is_delete
} else := input.review.object

# METADATA
# scope: document
# description: >-
#   The stored object in an UPDATE. Otherwise it is empty, so that a create or an audit finds everything new.
default old := {}

old := input.review.oldObject if {
	is_update
	is_object(input.review.oldObject)
}

# METADATA
# description: The object's name. The request's own is empty when many objects are deleted at once.
name := object.get(new, ["metadata", "name"], "")

# METADATA
# scope: document
# description: True if a kubelet makes the request.
by_kubelet if startswith(input.review.userInfo.username, "system:node:")

by_kubelet if "system:nodes" in input.review.userInfo.groups

by_controller if input.review.userInfo.username == "system:serviceaccount:yurtgate-system:yurtgate-sync"
