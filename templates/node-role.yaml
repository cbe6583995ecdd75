# Generated from rego/node-role by `make generate`. Do not edit.
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  annotations:
    description: The label `openyurt.io/is-edge-worker` decides whether OpenYurt treats a node as an edge node. Anything but `true` silently counts as false, and an edge worker in a Cloud pool gets the autonomy and the traffic of the wrong side.
    metadata.gatekeeper.sh/requires-sync-data: '[[{"groups":["yurtgate.io"],"versions":["v1alpha1"],"kinds":["NodePoolMembership"]}]]'
    metadata.gatekeeper.sh/title: A node's role fits its pool
    metadata.gatekeeper.sh/version: 0.3.0
    yurtgate.io/causes: '[{"ids":["bad-value"],"wayOut":"If a write was refused, leave the label as it was, or spell the value that you meant as `true` or `false`. A bad value that is stored counts as `false`, so set that. OpenYurt 1.7 takes the write only from the node itself, so act as the node.","command":"kubectl label node/<name> <details.label>=false --overwrite --as system:node:<name> --as-group system:nodes"},{"ids":["edge-worker-in-cloud-pool"],"wayOut":"If it is an edge node, move it to an Edge pool with `yurtgate node move NODE --to POOL`. If only the label is wrong, set it to `false` as the node itself (`kubectl label --as system:node:NAME --as-group system:nodes`); its pods are then no longer kept while it is offline."},{"ids":["control-plane-joins-edge-pool"],"wayOut":"Leave the node in no pool. Unless it was released from a pool, it may join a Cloud pool instead."},{"ids":["control-plane-in-edge-pool"],"wayOut":"On OpenYurt 1.7, take it out with `yurtgate node release NODE --allow-control-plane`, one such node at a time, and leave it in no pool. Earlier releases let no node leave and convert none: exempt it, and replace it with another control-plane node before you upgrade. Never just delete or reset it."},{"ids":["not-a-writer"],"wayOut":"Leave the label to the node and to the constraint''s `writers`."}]'
    yurtgate.io/needs: '{"state":"an edge worker in a Cloud pool, or a control-plane node in an Edge pool"}'
    yurtgate.io/rule: node-role
    yurtgate.io/severity: medium
    yurtgate.io/way-out: A node's edge worker label is `true` in an Edge pool only, and a control-plane node stays out of Edge pools.
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: yurtgatenoderole
spec:
  crd:
    spec:
      names:
        kind: YurtgateNodeRole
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
            writers:
              description: If set, only these users or groups, and the node itself, may change the label. On OpenYurt 1.7 list `system:serviceaccount:kube-system:yurt-manager-yurt-node-conversion-controller`.
              items:
                minLength: 1
                type: string
              type: array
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
          package lib.registration

          import data.lib.node
          import data.lib.record
          import data.lib.request

          is_repeated if {
          	_may_be_repeated
          	record.lists(node.pool, request.name)
          }

          # A node that was labelled into its pool registers without the label.
          is_repeated if {
          	_may_be_repeated
          	node.pool == ""
          	record.any_lists(request.name)
          }

          default ahead := 0

          ahead := to_number(_trial_mark)

          _may_be_repeated if {
          	request.is_create
          	not _trial_mark
          }

          # A dry run stores nothing, so a mark that someone forges gains nothing.
          _trial_mark := request.new.metadata.annotations["yurtgate.io/trial-join"] if input.review.dryRun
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
          package rules.node_role

          import data.lib.exemption
          import data.lib.finding
          import data.lib.keys
          import data.lib.node
          import data.lib.record
          import data.lib.registration
          import data.lib.request

          violation contains found if {
          	not request.is_delete
          	some found in _findings
          	not registration.is_repeated
          	not exemption.applies
          }

          _findings contains finding.new(
          	`Node %s has the label %s="%s". Set it to true or false, as the node itself; OpenYurt 1.7 lets nobody else.`,
          	[request.name, keys.edge_worker, _role],
          	object.union({"cause": "bad-value", "value": _role}, _stored_label),
          ) if {
          	not _role in {null, "true", "false"}
          	_role != _old_role
          }

          _findings contains finding.new(
          	"Node %s cannot be an edge worker in the Cloud pool %s. Register it in an Edge pool, or have the node itself set %s=false.",
          	[request.name, node.pool, keys.edge_worker],
          	{"cause": "edge-worker-in-cloud-pool"},
          ) if {
          	_role == "true"
          	record.fact(node.pool, "type") == "Cloud"
          	not _may_register_in_a_successor
          	[_role, node.pool] != [_old_role, node.old_pool]
          }

          _findings contains finding.new(
          	concat(" ", [
          		"Node %s is a control-plane node, so it cannot join the Edge pool %s: OpenYurt would convert it.",
          		_other_place,
          	]),
          	[request.name, node.pool],
          	{"cause": "control-plane-joins-edge-pool"},
          ) if {
          	request.is_write
          	node.pool != node.old_pool
          	_is_control_plane_at_the_edge
          }

          _findings contains finding.new(
          	"Node %s is a control-plane node in the Edge pool %s, where OpenYurt 1.7 converts it. Release it on 1.7, or exempt it. Do not delete or reset it.",
          	[request.name, node.pool],
          	{"cause": "control-plane-in-edge-pool"},
          ) if {
          	request.is_audit
          	_is_control_plane_at_the_edge
          }

          _findings contains finding.new(
          	"Node %s: %s may not change the label %s. Leave that to the node, or to one of this constraint's writers.",
          	[request.name, _user, keys.edge_worker],
          	{"cause": "not-a-writer", "user": _user},
          ) if {
          	request.is_update
          	is_array(input.parameters.writers)
          	_role != _old_role
          	not _may_write
          }

          # The command needs this detail. It would demote a node whose bad value was refused, so only an audit has it.
          default _stored_label := {}

          _stored_label := {"label": keys.edge_worker} if request.is_audit

          default _other_place := "Leave it in no pool, or use a Cloud pool."

          _other_place := "Leave it in no pool." if node.release_mark(request.old) != ""

          # The pool may have come back with the other type. If it has not, node-pool-terminating refuses the node.
          _may_register_in_a_successor if {
          	request.is_create
          	record.fact(node.pool, "terminating") == true
          }

          _is_control_plane_at_the_edge if {
          	node.is_control_plane
          	record.fact(node.pool, "type") == "Edge"
          }

          _role := object.get(request.new, ["metadata", "labels", keys.edge_worker], null)

          _old_role := object.get(request.old, ["metadata", "labels", keys.edge_worker], null)

          _user := object.get(input.review, ["userInfo", "username"], "")

          _may_write if _user == concat("", ["system:node:", request.name])

          _may_write if _user in input.parameters.writers

          _may_write if {
          	some group in input.review.userInfo.groups
          	group in input.parameters.writers
          }
        version: v1
    target: admission.k8s.gatekeeper.sh
