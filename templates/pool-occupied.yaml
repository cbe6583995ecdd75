# Generated from rego/pool-occupied by `make generate`. Do not edit.
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  annotations:
    description: Deleting a pool orphans its nodes and deletes the workloads that YurtAppSets keep there. OpenYurt checks a cache that a join can beat. This rule refuses the deletion while the pool's record lists nodes, and whenever the record cannot be trusted. It also keeps the finalizer `yurtgate.io/occupied`, which catches the joins that no cache has seen yet, from being stripped off a terminating pool, as `kubectl replace` would. Only the controller, which asks the API server, can know that it may go. A pool that has just changed is deletable a few seconds later.
    metadata.gatekeeper.sh/requires-sync-data: '[[{"groups":["yurtgate.io"],"versions":["v1alpha1"],"kinds":["NodePoolMembership"]}]]'
    metadata.gatekeeper.sh/title: A pool outlives its nodes
    metadata.gatekeeper.sh/version: 0.3.0
    yurtgate.io/causes: '[{"ids":["occupied"],"wayOut":"Keep the pool, or first take its nodes out with `yurtgate node move NODE --to POOL` or, on OpenYurt 1.7, `yurtgate node release NODE`. Never delete a control-plane node."},{"ids":["held"],"wayOut":"A deletion cannot be undone. The pool goes once its nodes are out, by `yurtgate node move NODE --to POOL` or, on OpenYurt 1.7, `yurtgate node release NODE`. Never delete a control-plane node."},{"ids":["no-record","stale-record"],"wayOut":"If the pool is new, wait a moment. Otherwise run `yurtgate doctor`: the controller is down, or the SyncSet is gone."},{"ids":["not-guarded"],"wayOut":"Try again in a few seconds. Every write to the pool starts that wait again, so pause whatever keeps writing it, or check that it has no node and exempt it from this rule. If nothing writes it, run `yurtgate doctor`."},{"ids":["finalizer-dropped"],"wayOut":"Leave the finalizer to yurtgate-sync, which lifts it once the pool is empty. If the controller is gone for good, check that no node is in the pool, exempt the pool from this rule, and then remove the finalizer."}]'
    yurtgate.io/needs: '{"records":"a pool with no record","members":"whether a pool has nodes","jobToDeny":"finalizer","refuses":"delete-pool"}'
    yurtgate.io/rule: pool-occupied
    yurtgate.io/severity: critical
    yurtgate.io/way-out: Keep a pool until its nodes have left, and keep yurtgate-sync running.
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: yurtgatepooloccupied
spec:
  crd:
    spec:
      names:
        kind: YurtgatePoolOccupied
      validation:
        openAPIV3Schema:
          properties:
            edgeLabel:
              description: The label that marks an edge worker, if OpenYurt was built with another than `openyurt.io/is-edge-worker`.
              minLength: 1
              type: string
            exemptions:
              description: Exceptions to the rule. An entry applies when all its selectors match, until it expires. In `pool` and `node`, `*` stands for any text.
              items:
                anyOf:
                - required:
                  - pool
                - required:
                  - node
                - required:
                  - user
                - required:
                  - group
                properties:
                  approver:
                    type: string
                  expires:
                    format: date-time
                    pattern: ^\d{4}-\d\d-\d\d[Tt]\d\d:\d\d:\d\d(\.\d+)?([Zz]|[+-]\d\d:\d\d)$
                    type: string
                  group:
                    minLength: 1
                    type: string
                  node:
                    minLength: 1
                    type: string
                  pool:
                    minLength: 1
                    type: string
                  reason:
                    pattern: \S
                    type: string
                  ticket:
                    type: string
                  user:
                    minLength: 1
                    type: string
                required:
                - reason
                type: object
              type: array
            poolLabel:
              description: The label that names a node's pool, if OpenYurt was built with another than `apps.openyurt.io/nodepool`.
              minLength: 1
              type: string
          type: object
  targets:
  - code:
    - engine: Rego
      source:
        libs:
        - |
          package lib.exemption

          import data.lib.node
          import data.lib.request

          applies if applies_in(_own_pool)

          applies_in(pool) if applies_to(_own_node, pool)

          applies_to(node_name, pool) if {
          	some entry in input.parameters.exemptions
          	trim_space(entry.reason) != ""
          	selectors := object.filter(entry, {"pool", "node", "user", "group"})
          	count(selectors) > 0
          	every selector, value in selectors {
          		value != ""
          		_selects(selector, value, {"node": node_name, "pool": pool})
          	}
          	_in_force(entry)
          }

          _own_pool := request.name if {
          	input.review.kind.kind == "NodePool"
          } else := "" if {
          	input.review.kind.kind != "Node"
          } else := node.old_pool if {
          	node.old_pool != ""
          } else := node.release_mark(request.old) if {
          	node.release_mark(request.old) != ""
          } else := node.pool

          default _own_node := ""

          _own_node := request.name if input.review.kind.kind == "Node"

          _selects(selector, value, names) if _fits_any(value, {names[selector]})

          _selects("user", value, _) if value == input.review.userInfo.username

          _selects("group", value, _) if value in input.review.userInfo.groups

          # The command line asks this too, to find the entries that name nothing.
          _fits_any(pattern, names) if pattern in names

          # glob.match would give other signs a meaning, and lets a*a match a. What is in no pool has no name to fit.
          _fits_any(pattern, names) if {
          	contains(pattern, "*")
          	quoted := regex.replace(pattern, `[[:punct:]]`, `\$0`)
          	expression := concat("", ["^", replace(quoted, `\*`, ".*"), "$"])
          	some name in names
          	name != ""
          	regex.match(expression, name)
          }

          _in_force(entry) if not "expires" in object.keys(entry)

          _in_force(entry) if time.now_ns() < time.parse_rfc3339_ns(upper(entry.expires))

          # Nanoseconds since 1970 overflow in 2262, and people write 9999 for "never".
          _in_force(entry) if to_number(substring(entry.expires, 0, 4)) >= 2262
        - |
          package lib.finding

          # Gatekeeper's audit cuts a message here, and the way out comes last.
          _limit := 256

          new(format, args, details) := {
          	"msg": _defuse(_fit(concat("", [_label, _origin, format]), [_text(arg) | some arg in args])),
          	"details": details,
          }

          # One compact constraint runs many rules, and says here which of them is speaking.
          default _label := ""

          _label := sprintf("[%s] ", [input.rule])

          # Gatekeeper's events tell nothing else of a request, so the message says which are doctor's.
          default _origin := ""

          _origin := "Doctor's probe: " if {
          	input.review.dryRun
          	_has_doctors_mark
          }

          _has_doctors_mark if input.review.options.fieldManager == "yurtgate-doctor"

          # A deletion has no field manager. Its grace period means nothing to a pool.
          _has_doctors_mark if input.review.options.gracePeriodSeconds == 7357

          # Long values give way, so that the sentence stays whole.
          _fit(format, args) := sprintf(format, args) if {
          	bytes(sprintf(format, args)) <= _limit
          } else := fitting[0] if {
          	fitting := [message |
          		some width in [63, 48, 36, 28, 20, 14, 8, 4]
          		message := sprintf(format, [_clip(arg, width) | some arg in args])
          		bytes(message) <= _limit
          	]
          } else := _cut(sprintf(format, args))

          # A message that is too long in itself must still be a violation.
          _cut(message) := [concat("", [start, "..."]) |
          	some length in numbers.range(_limit - 3, 60)
          	start := substring(message, 0, length)
          	bytes(start) <= _limit - 3
          ][0]

          # Names in a fleet differ at either end, so the middle goes.
          _clip(text, width) := concat("~", [substring(text, 0, half), substring(text, count(text) - half, -1)]) if {
          	count(text) > width
          	half := floor((width - 1) / 2)
          } else := text

          bytes(text) := count(hex.encode(text)) / 2

          _text(value) := regex.replace(value, `[[:cntrl:]]`, "?") if {
          	is_string(value)
          } else := json.marshal(value)

          # On these words, even in a quoted value, Flux's force deletes and recreates the object.
          _defuse(message) := replace(replace(message, "is immutable", "is-immutable"), "immutable field", "immutable-field")
        - |
          package lib.keys

          pool := object.get(input, ["parameters", "poolLabel"], "apps.openyurt.io/nodepool")

          desired_pool := "apps.openyurt.io/desired-nodepool"

          edge_worker := object.get(input, ["parameters", "edgeLabel"], "openyurt.io/is-edge-worker")

          host_network := "nodepool.openyurt.io/hostnetwork"

          pool_type := "nodepool.openyurt.io/type"

          previous_attributes := "nodepool.openyurt.io/previous-attributes"

          own_attributes := "yurtgate.io/own-attributes"

          released_from := "yurtgate.io/released-from"
        - |
          package lib.node

          import data.lib.keys
          import data.lib.request

          default pool_label(_) := ""

          pool_label(node) := node.metadata.labels[keys.pool]

          default desired_label(_) := ""

          desired_label(node) := node.metadata.labels[keys.desired_pool]

          default release_mark(_) := ""

          release_mark(node) := node.metadata.annotations[keys.released_from]

          pool_of(node) := label if {
          	label := pool_label(node)
          	label != ""
          } else := desired_label(node)

          pool := pool_of(request.new)

          old_pool := pool_of(request.old)

          conversion(node) := [condition |
          	some condition in node.status.conditions
          	condition.type == "YurtNodeConversionFailed"
          ][0]

          is_converting(node) if conversion(node).reason == "Converting"

          is_control_plane if {
          	some role in ["control-plane", "master"]
          	concat("/", ["node-role.kubernetes.io", role]) in _marks
          }

          _marks contains key if some key, _ in request.new.metadata.labels

          _marks contains taint.key if some taint in request.new.spec.taints

          # A reset destroys a control-plane node's etcd member, so no message may advise one, nor deleting its Node.
          reset_advice(_) := "It is a control-plane node: never delete or reset it. Leave it as it is, or exempt it." if {
          	is_control_plane
          }

          reset_advice(usual) := usual if not is_control_plane
        - |
          package lib.record

          exists(pool) if data.inventory.cluster["yurtgate.io/v1alpha1"].NodePoolMembership[pool].spec.format == 1

          field(pool, name) := value if {
          	exists(pool)
          	value := data.inventory.cluster["yurtgate.io/v1alpha1"].NodePoolMembership[pool].spec[name]
          }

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
        - |
          package lib.request

          is_audit if object.get(input.review, "operation", "") == ""

          is_create if input.review.operation == "CREATE"

          is_update if input.review.operation == "UPDATE"

          is_delete if input.review.operation == "DELETE"

          is_write if input.review.operation in {"CREATE", "UPDATE"}

          # On a DELETE, Gatekeeper copies the stored object into review.object, but its CEL
          # driver empties the field again, in the review that both drivers share, if a CEL constraint matches too.

          new := input.review.oldObject if {
          	is_delete
          } else := input.review.object

          default old := {}

          old := input.review.oldObject if {
          	is_update
          	is_object(input.review.oldObject)
          }

          name := object.get(new, ["metadata", "name"], "")

          by_kubelet if startswith(input.review.userInfo.username, "system:node:")

          by_kubelet if "system:nodes" in input.review.userInfo.groups

          by_controller if input.review.userInfo.username == "system:serviceaccount:yurtgate-system:yurtgate-sync"
        rego: |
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
        version: v1
    target: admission.k8s.gatekeeper.sh
