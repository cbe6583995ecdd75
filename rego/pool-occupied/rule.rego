# METADATA
# title: A pool outlives its nodes
# description: |
#   Deleting a pool orphans its nodes and deletes the workloads that YurtAppSets keep there. OpenYurt checks a cache
#   that a join can beat. This rule refuses the deletion while the pool's record lists nodes, and whenever the
#   record cannot be trusted. It also keeps the finalizer `yurtgate.io/occupied`, which catches the joins that no
#   cache has seen yet, from being stripped off a terminating pool, as `kubectl replace` would. Only the controller,
#   which asks the API server, can know that it may go. A pool that has just changed is deletable a few seconds later.
# custom:
#   severity: critical
#   needs:
#     records: a pool with no record
#     members: whether a pool has nodes
#     jobToDeny: finalizer
#     refuses: delete-pool
#   wayOut: Keep a pool until its nodes have left, and keep yurtgate-sync running.
#   causes:
#     - ids: [occupied]
#       wayOut: >-
#         Keep the pool, or first take its nodes out with `yurtgate node move NODE --to POOL` or, on OpenYurt 1.7,
#         `yurtgate node release NODE`. Never delete a control-plane node.
#     - ids: [held]
#       wayOut: >-
#         A deletion cannot be undone. The pool goes once its nodes are out, by `yurtgate node move NODE --to POOL` or,
#         on OpenYurt 1.7, `yurtgate node release NODE`. Never delete a control-plane node.
#     - ids: [no-record, stale-record]
#       wayOut: >-
#         If the pool is new, wait a moment. Otherwise run `yurtgate doctor`: the controller is down, or the SyncSet is
#         gone.
#     - ids: [not-guarded]
#       wayOut: >-
#         Try again in a few seconds. Every write to the pool starts that wait again, so pause whatever keeps writing
#         it, or check that it has no node and exempt it from this rule. If nothing writes it, run `yurtgate doctor`.
#     - ids: [finalizer-dropped]
#       wayOut: >-
#         Leave the finalizer to yurtgate-sync, which lifts it once the pool is empty. If the controller is gone for
#         good, check that no node is in the pool, exempt the pool from this rule, and then remove the finalizer.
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
	"NodePool %s cannot be deleted yet: it changed a moment ago, or lacks the finalizer that guards it against late joins. Retry in a few seconds, then pause what writes it, or check yurtgate-sync.",
	[request.name],
	{"cause": "not-guarded"},
) if {
	request.is_delete
	not _obstacle
	_is_unguarded
}

_findings contains finding.new(
	concat(" ", ["NodePool %s must keep its finalizer yurtgate.io/occupied:", _reason_to_hold.text]),
	array.concat([request.name], _reason_to_hold.args),
	object.union(_reason_to_hold.details, {"cause": "finalizer-dropped"}),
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

default _reason_to_hold := {
	"text": "a node may be joining. Wait for yurtgate-sync to rule that out, or if it is gone, exempt the pool from this rule.",
	"args": [],
	"details": {},
}

_reason_to_hold := _obstacle if _obstacle

_doubt := {
	"text": "Gatekeeper has no membership record of it. If the pool is new, wait a moment. Otherwise check yurtgate-sync and the SyncSet.",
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

_is_unguarded if {
	not _is_terminating(request.new)
	_is_newer_than_its_record
}

# `kubectl replace` strips the finalizer, and it may have come back since this deletion first read the pool.
_is_newer_than_its_record if record.field(request.name, "guardedVersion") != request.new.metadata.resourceVersion

_is_newer_than_its_record if {
	record.field(request.name, "finalizerExpected") == true
	not _has_finalizer(request.new)
}

_has_record if record.field(request.name, "count") >= 0

_occupancy := {
	"text": concat("", ["it has ", _nodes(members), _listing(members), ". Move or release its nodes first."]),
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
