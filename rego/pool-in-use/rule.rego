# METADATA
# title: A pool outlives the objects that name it
# description: |
#   OpenYurt lets a pool go whatever names it. It then deletes the workloads that YurtAppSets keep there, and skips the
#   name from then on. This rule refuses the deletion, and its audit reports a name that leads to no pool.
#
#   | Kind | Where it names pools |
#   |---|---|
#   | YurtAppSet | `spec.pools` and each tweak's `pools`. In v1alpha1, the `nodeSelectorTerm` of each of `spec.topology.pools`, or its `name` if it has none |
#   | PlatformAdmin | `spec.nodepools`, or before v1beta1 `spec.poolName` |
#   | Gateway | `spec.nodeSelector`, where that asks for the pool label. Raven's own webhook overwrites this selector wherever it runs |
#
#   The rule sees what its SyncSet has put in Gatekeeper's cache, and `yurtgate doctor` checks that there is one. Gatekeeper logs
#   an error for each listed version that the cluster does not serve, and becomes ready all the same. From OpenYurt 1.5 on, take
#   YurtAppSet v1alpha1 out of that list: yurt-manager converts it, so a Gatekeeper that starts would wait for yurt-manager.
#
#   Deletions reach Gatekeeper only in a deny install. The cache lags by a moment, so a deployer that drops a name and its
#   pool in one go may be refused once. An object that is being deleted holds no pool.
# custom:
#   severity: high
#   needs:
#     pools: names that lead to no pool
#     syncsGuardPools: true
#   wayOut: Take the pool's name out of the objects that use it first.
#   causes:
#     - ids: [named]
#       wayOut: >-
#         Take the pool's name out of that object first. OpenYurt then deletes what the object keeps in the pool.
#     - ids: [names-no-pool]
#       wayOut: Correct the name or take it out, or create the pool.
#   syncs:
#     - {group: apps.openyurt.io, version: v1alpha1, kind: YurtAppSet}
#     - {group: apps.openyurt.io, version: v1beta1, kind: YurtAppSet}
#     - {group: iot.openyurt.io, version: v1alpha2, kind: PlatformAdmin}
#     - {group: iot.openyurt.io, version: v1beta1, kind: PlatformAdmin}
#     - {group: raven.openyurt.io, version: v1beta1, kind: Gateway}
package rules.pool_in_use

import data.lib.exemption
import data.lib.finding
import data.lib.keys
import data.lib.record
import data.lib.request

violation contains finding.new(
	"NodePool %s cannot be deleted, since the %s names it. Take the name out of that first.",
	[request.name, user],
	{"cause": "named", "key": user},
) if {
	request.is_delete
	input.review.kind.kind == "NodePool"
	not request.new.metadata.deletionTimestamp
	some subject in _cached
	request.name in _pools_of(subject)
	not exemption.applies
	user := _describe(subject)
}

violation contains finding.new(
	"%s names pool %s, which is missing or has no membership record. Correct the name or take it out, or create the pool.",
	[_describe(request.new), pool],
	{"cause": "names-no-pool", "key": pool},
) if {
	request.is_audit
	request.new.apiVersion in _versions[request.new.kind]
	some pool in _pools_of(request.new)
	not record.exists(pool)
	not exemption.applies_in(pool)
}

# Kubernetes' Gateway API has a Gateway too, so a kind alone says too little.
_versions := {
	"YurtAppSet": ["apps.openyurt.io/v1alpha1", "apps.openyurt.io/v1beta1"],
	"PlatformAdmin": ["iot.openyurt.io/v1alpha1", "iot.openyurt.io/v1alpha2", "iot.openyurt.io/v1beta1"],
	"Gateway": ["raven.openyurt.io/v1alpha1", "raven.openyurt.io/v1beta1"],
}

# A manifest may lack its namespace or have a needless one, so every kind is looked for in both places.
_cached contains subject if {
	some kind, versions in _versions
	some version in versions
	some subject in data.inventory.cluster[version][kind]
}

_cached contains subject if {
	some kind, versions in _versions
	some version in versions
	subject := data.inventory.namespace[_][version][kind][_]
}

_describe(subject) := sprintf("%s %s/%s", [subject.kind, subject.metadata.namespace, subject.metadata.name]) if {
	subject.metadata.namespace != ""
} else := sprintf("%s %s", [subject.kind, subject.metadata.name])

_pools_of(subject) := {name |
	object.get(subject.metadata, "deletionTimestamp", null) == null
	some name in _names(subject.kind, subject.spec)
	is_string(name)
	name != ""
}

_names("YurtAppSet", spec) := union({
	{name | some name in spec.pools},
	{name | some tweak in spec.workload.workloadTweaks; some name in tweak.pools},
	{name | some entry in spec.topology.pools; some name in _topology_pools(entry)},
})

_names("PlatformAdmin", spec) := {name | some name in spec.nodepools} | {object.get(spec, "poolName", "")}

_names("Gateway", spec) := _selected_pools(spec.nodeSelector)

# The selector places the pods. The name need not be a pool's, so it counts only alone.
_topology_pools(entry) := _selected_pools(entry.nodeSelectorTerm) if {
	count(entry.nodeSelectorTerm.matchExpressions) > 0
} else := {entry.name}

_selected_pools(selector) := _pools_by_label(selector) | _pools_by_expression(selector)

_pools_by_label(selector) := {name |
	some key, name in selector.matchLabels
	key in _pool_keys
}

_pools_by_expression(selector) := {name |
	some expression in selector.matchExpressions
	expression.key in _pool_keys
	expression.operator == "In"
	some name in expression.values
}

_pool_keys := {keys.pool, keys.desired_pool}
