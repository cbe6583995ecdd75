# METADATA
# description: |
#   The pools' NodePoolMembership records in Gatekeeper's cache. The library reads one field at a time, because
#   binding a whole record to a variable would convert every member of the pool on every request.
# custom:
#   syncs: [{group: yurtgate.io, version: v1alpha1, kind: NodePoolMembership}]
package lib.record

# METADATA
# description: True if the named pool has a record. One may be missing for a moment after the pool's creation.
exists(pool) if data.inventory.cluster["yurtgate.io/v1alpha1"].NodePoolMembership[pool].spec.format == 1

# METADATA
# description: >-
#   A field of [the record's](reference/controller.md#the-record) `spec`, such as `count`. It is undefined without a record.
field(pool, name) := value if {
	exists(pool)
	value := data.inventory.cluster["yurtgate.io/v1alpha1"].NodePoolMembership[pool].spec[name]
}

# METADATA
# description: A field of its `spec.pool`, such as `type`, or `labels` for the pool's own.
fact(pool, name) := value if {
	exists(pool)
	value := data.inventory.cluster["yurtgate.io/v1alpha1"].NodePoolMembership[pool].spec.pool[name]
}

# Undefined where the entry is that of an earlier Node of the same name.
member(pool, node) := entry if {
	exists(pool)
	entry := data.inventory.cluster["yurtgate.io/v1alpha1"].NodePoolMembership[pool].spec.members[node.metadata.name]
	not _uids_differ(entry, node.metadata)
}

# By name alone: a kubelet that registers again sends a Node with a new UID.
lists(pool, name) if {
	exists(pool)
	some list in ["members", "departed"]
	data.inventory.cluster["yurtgate.io/v1alpha1"].NodePoolMembership[pool].spec[list][name]
}

# This reads every record, so ask it last.
any_lists(name) if {
	some pool in object.keys(data.inventory.cluster["yurtgate.io/v1alpha1"].NodePoolMembership)
	lists(pool, name)
}

is_for_another(pool) if _uids_differ({"uid": fact(pool.metadata.name, "uid")}, pool.metadata)

# Manifests and fixtures often have no UID.
_uids_differ(a, b) if {
	a.uid != b.uid
	not "" in {a.uid, b.uid}
}
