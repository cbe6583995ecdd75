# Generated from rego/node-pool-required by `make generate`. Do not edit.
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  annotations:
    description: A node in no pool gets none of a pool's attributes and none of its workloads, and OpenYurt 1.7 removes yurthub from it. The rule only reports by default, and leaves control-plane nodes alone.
    metadata.gatekeeper.sh/requires-sync-data: '[[{"groups":["yurtgate.io"],"versions":["v1alpha1"],"kinds":["NodePoolMembership"]}]]'
    metadata.gatekeeper.sh/title: Every node is in a pool
    metadata.gatekeeper.sh/version: 0.3.0
    yurtgate.io/causes: '[{"ids":["registers-without-pool"],"wayOut":"Join with `yurtadm join --nodepool-name`, or exempt the node."},{"ids":["no-pool"],"wayOut":"Exempt it, or put it in a pool: run `kubectl drain` first, because a conversion can restart every container, then `yurtgate node convert NODE --pool POOL`, and uncordon it. A released node can rejoin only the pool that it left."}]'
    yurtgate.io/rule: node-pool-required
    yurtgate.io/severity: low
    yurtgate.io/way-out: Give the node a pool, or exempt it.
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: yurtgatenodepoolrequired
spec:
  crd:
    spec:
      names:
        kind: YurtgateNodePoolRequired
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
          package rules.node_pool_required

          import data.lib.exemption
          import data.lib.finding
          import data.lib.keys
          import data.lib.node
          import data.lib.registration
          import data.lib.request

          violation contains finding.new(
          	"Node %s registers in no pool. Give it the label %s (yurtadm join --nodepool-name).",
          	[request.name, keys.pool],
          	{"cause": "registers-without-pool"},
          ) if {
          	request.is_create
          	_has_no_pool
          	not registration.is_repeated
          }

          violation contains finding.new(
          	"Node %s is in no pool. Label it %s=%s once it is drained, or exempt it.",
          	[request.name, keys.pool, _open_pool],
          	{"cause": "no-pool"},
          ) if {
          	request.is_audit
          	_has_no_pool
          }

          _has_no_pool if {
          	node.pool == ""
          	not node.is_control_plane
          	not exemption.applies
          }

          # A released node can rejoin only the pool that it left.
          default _open_pool := "<pool>"

          _open_pool := mark if {
          	mark := node.release_mark(request.new)
          	mark != ""
          }
        version: v1
    target: admission.k8s.gatekeeper.sh
