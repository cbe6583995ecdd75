# METADATA
# title: A pool outlives the YurtAppSets that name it
# description: |
#   When a pool goes, OpenYurt deletes the workloads that YurtAppSets keep there, and skips the name from then on.
#
#   The rule sees the YurtAppSets that its SyncSet has put in Gatekeeper's cache, and admits if there are none. Deletions
#   reach Gatekeeper through yurtgate's webhooks, so it needs a deny install.
# custom:
#   severity: high
#   admissionOnly: true
#   wayOut: Take the pool out of the YurtAppSet's `spec.pools` first.
#   syncs: [{group: apps.openyurt.io, version: v1beta1, kind: YurtAppSet}]
package rules.pool_in_use

import data.lib.exemption
import data.lib.finding
import data.lib.request

violation contains finding.new(
	"NodePool %s cannot be deleted, since the YurtAppSet %s names it. Take it out of that spec.pools first.",
	[request.name, user],
	{"cause": "named", "key": user},
) if {
	request.is_delete
	some namespace, name
	request.name in data.inventory.namespace[namespace]["apps.openyurt.io/v1beta1"].YurtAppSet[name].spec.pools
	not exemption.applies
	user := concat("/", [namespace, name])
}
