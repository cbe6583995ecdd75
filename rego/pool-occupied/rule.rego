# METADATA
# title: A pool outlives its nodes
# description: |
#   Deleting a pool orphans its nodes and deletes the workloads that YurtAppSets keep there. OpenYurt checks a cache
#   that a join can beat. This rule refuses the deletion while the pool's record lists nodes, and whenever the
#   record cannot be trusted. It also keeps the finalizer `yurtgate.io/occupied`, which catches the joins that no
#   cache has seen yet, from being stripped off a terminating pool, as `kubectl replace` would.
# custom:
#   severity: critical
#   wayOut: >-
#     Release or delete the pool's nodes first. If the record is missing, run `yurtgate doctor`:
#     the controller is down or the SyncSet is gone.
package rules.pool_occupied

import data.lib.exemption
import data.lib.finding
import data.lib.record
import data.lib.request

violation contains found if {
	some found in _findings
	not exemption.applies
}

_findings contains finding.new(
	concat(" ", ["NodePool %s cannot be deleted:", _obstacle.text]),
	array.concat([request.name], _obstacle.args),
	_obstacle.details,
) if {
	request.is_delete
}

# A deletion that arrives together with the finalizer can skip it.
_findings contains finding.new(
	"NodePool %s cannot be deleted yet: the finalizer that guards it against late joins is not in place. Retry in a few seconds, then check yurtgate-sync.",
	[request.name],
	{"cause": "not-guarded"},
) if {
	request.is_delete
	not _obstacle
	_is_unguarded
}

_findings contains finding.new(
	concat(" ", ["NodePool %s must keep its finalizer yurtgate.io/occupied:", _obstacle.text]),
	array.concat([request.name], _obstacle.args),
	object.union(_obstacle.details, {"cause": "finalizer-dropped"}),
) if {
	_is_terminating(request.old)
	_has_finalizer(request.old)
	not _has_finalizer(request.new)
	not request.by_controller
}

_findings contains finding.new(
	concat(" ", ["NodePool %s is not guarded:", _doubt.text]),
	[request.name],
	_doubt.details,
) if {
	request.is_audit
}

_findings contains finding.new(
	concat(" ", ["NodePool %s is being deleted but is held:", _occupancy.text]),
	array.concat([request.name], _occupancy.args),
	object.union(_occupancy.details, {"cause": "held"}),
) if {
	request.is_audit
	_is_terminating(request.new)
}

_obstacle := _doubt if {
	_doubt
} else := _occupancy

_doubt := {
	"text": "Gatekeeper has no membership record of it. If the pool is new, wait a moment; else check yurtgate-sync and the SyncSet.",
	"args": [],
	"details": {"cause": "no-record"},
} if {
	not _has_record
} else := {
	"text": "its membership record is that of an earlier pool of this name. Wait a moment, then check yurtgate-sync.",
	"args": [],
	"details": {"cause": "stale-record"},
} if {
	record.is_for_another(request.new)
}

_is_unguarded if not record.field(request.name, "guarded")

# A record that says otherwise is out of date: `kubectl replace` strips the finalizer.
_is_unguarded if {
	record.field(request.name, "finalizerExpected") == true
	not _has_finalizer(request.new)
	not _is_terminating(request.new)
}

_has_record if {
	record.field(request.name, "count") >= 0
	not record.field(request.name, "unpublished")
}

_occupancy := {
	"text": concat("", ["it has ", _nodes(members), _listing(members), ". Release or delete its nodes first."]),
	"args": _sample,
	"details": {"cause": "occupied", "count": members, "sample": _sample},
} if {
	not _doubt
	members := record.field(request.name, "count")
	members > 0
}

default _sample := []

_sample := array.slice(record.field(request.name, "sample"), 0, 3)

_nodes(1) := "1 node"

_nodes(members) := sprintf("%v nodes", [members]) if members != 1

_listing(members) := "" if {
	count(_sample) == 0
} else := sprintf(" (%s and %v more)", [_slots, members - count(_sample)]) if {
	members > count(_sample)
} else := sprintf(" (%s)", [_slots])

_slots := concat(", ", ["%s" | some _ in _sample])

_is_terminating(pool) if is_string(pool.metadata.deletionTimestamp)

_has_finalizer(pool) if "yurtgate.io/occupied" in pool.metadata.finalizers
