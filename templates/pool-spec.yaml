# Generated from rego/pool-spec by `make generate`. Do not edit.
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  annotations:
    description: OpenYurt copies `spec.labels`, `spec.annotations` and `spec.taints` onto a pool's nodes unchecked. One bad key makes the API server refuse that update, which stops the propagation and the pool's status for all its nodes. A reserved key would move or mislabel them. Reserved are the pool label, `apps.openyurt.io/desired-nodepool`, `openyurt.io/is-edge-worker`, `nodepool.openyurt.io/hostnetwork`, `nodepool.openyurt.io/previous-attributes`, `kubernetes.io/hostname` and `yurtgate.io/*`.
    metadata.gatekeeper.sh/title: A pool's spec is valid
    metadata.gatekeeper.sh/version: 0.3.0
    yurtgate.io/causes: '[{"ids":["bad-shape","bad-key","bad-value","not-a-string","annotations-too-large","bad-effect","duplicate-taint"],"wayOut":"Correct it in the pool''s manifest. The pool''s attributes then reach its nodes, and `yurtgate check --before OLD --after NEW --live` shows what that changes."},{"ids":["bad-name","bad-type","cloud-host-network"],"wayOut":"This cannot be changed in a pool. Create a new pool, and move any nodes there."},{"ids":["bad-strategy"],"wayOut":"Set the strategy to `random` or `mark`."},{"ids":["reserved-key"],"wayOut":"Do not add the key. If the pool has it already, dropping it makes OpenYurt delete it from the nodes that took it, which `yurtgate check --before OLD --after NEW --live` lists. If there are none, just drop it. For `kubernetes.io/hostname`, work out each node''s right value, drop the key, wait until the pool''s value has gone, and label the nodes that lack theirs. For the pool label, first label the nodes `apps.openyurt.io/desired-nodepool=POOL`, from which OpenYurt puts it back, and remove that label once their `previous-attributes` no longer lists the key. Nodes cannot lose the edge worker or the hostnetwork label this way, so keep those keys and exempt the pool."}]'
    yurtgate.io/rule: pool-spec
    yurtgate.io/severity: medium
    yurtgate.io/way-out: Correct the field that the message names, and see with `yurtgate check --before OLD --after NEW --live` what that does to the pool's nodes.
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: yurtgatepoolspec
spec:
  crd:
    spec:
      names:
        kind: YurtgatePoolSpec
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
          package lib.pool

          import data.lib.keys

          version(pool) := trim_prefix(pool.apiVersion, "apps.openyurt.io/")

          type_of(pool) := pool.spec.type if {
          	not pool.spec.type in {"", null}
          } else := "Edge"

          default host_network_annotation(_) := false

          host_network_annotation(pool) if lower(pool.metadata.annotations[keys.host_network]) == "true"

          default host_network_field(_) := false

          host_network_field(pool) if pool.spec.hostNetwork == true

          # v1alpha1 has only the annotation. v1beta1 has the field up to OpenYurt 1.6 and the annotation from 1.7.
          default host_network(_) := false

          host_network(pool) if {
          	version(pool) != "v1alpha1"
          	host_network_field(pool)
          }

          host_network(pool) if {
          	version(pool) in {"v1alpha1", "v1beta1"}
          	host_network_annotation(pool)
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
        - |
          package lib.syntax

          is_key(key) if {
          	[name] := split(key, "/")
          	_is_name(name)
          }

          is_key(key) if {
          	[prefix, name] := split(key, "/")
          	count(prefix) <= 253
          	regex.match(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`, prefix)
          	_is_name(name)
          }

          is_annotation_key(key) if is_key(lower(key))

          is_label_value("")

          is_label_value(value) if _is_name(value)

          _is_name(name) if regex.match(`^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$`, name)
        rego: |
          package rules.pool_spec

          import data.lib.exemption
          import data.lib.finding
          import data.lib.keys
          import data.lib.pool
          import data.lib.request
          import data.lib.syntax

          violation contains finding.new(
          	concat(" ", ["NodePool %s:", _messages[fault.cause]]),
          	array.concat([request.name], fault.args),
          	{"cause": fault.cause, "key": fault.key},
          ) if {
          	not request.is_delete
          	some fault in (_faults(request.new) - _faults(request.old))
          	not exemption.applies
          }

          _messages := {
          	"bad-name": "its name is not a valid label value, so no node could join. Create a pool with a name of at most 63 characters.",
          	"bad-type": `spec.type is "%s". Create the pool as Edge or Cloud.`,
          	"cloud-host-network": "a Cloud pool cannot have hostNetwork. Create the pool without it, or as Edge.",
          	"bad-strategy": `spec.leaderElectionStrategy is "%s". Use random or mark.`,
          	"bad-shape": "%s has the wrong shape. Write labels and annotations as mappings, and taints as a list of key, value and effect.",
          	"bad-key": `%s has the bad key "%s". Use [dns.prefix/]name, the name of at most 63 letters, digits and inner "-_.".`,
          	"bad-value": `%s gives "%s" the bad value "%s". Use a string of at most 63 letters, digits and inner "-_.".`,
          	"not-a-string": `%s gives "%s" a value that is not a string. Quote it.`,
          	"reserved-key": `%s has the reserved key "%s", which overwrites that of its nodes. Do not add it. Dropping it later deletes theirs, so see the rule page first.`,
          	"annotations-too-large": "spec.annotations is over the 256 KiB that a node can hold. Shorten it.",
          	"bad-effect": `spec.taints gives "%s" the effect "%s". Use NoSchedule, PreferNoSchedule or NoExecute.`,
          	"duplicate-taint": `spec.taints has "%s" with effect %s more than once. Keep one.`,
          }

          _faults(subject) := union({
          	_name_faults(subject),
          	_type_faults(subject),
          	_host_network_faults(subject),
          	_strategy_faults(subject),
          	_shape_faults(subject),
          	_size_faults(subject),
          	_effect_faults(subject),
          	_duplicate_faults(subject),
          	{fault | some entry in _entries(subject); fault := _entry_fault(entry)},
          })

          _fault(cause, key, args) := {"cause": cause, "key": key, "args": args}

          _name_faults(subject) := {_fault("bad-name", "metadata.name", []) |
          	name := subject.metadata.name
          	not syntax.is_label_value(name)
          }

          _type_faults(subject) := {_fault("bad-type", "spec.type", [type]) |
          	type := pool.type_of(subject)
          	not type in {"Edge", "Cloud"}
          }

          _host_network_faults(subject) := {_fault("cloud-host-network", "spec.hostNetwork", []) |
          	pool.type_of(subject) == "Cloud"
          	pool.host_network(subject)
          }

          _strategy_faults(subject) := {_fault("bad-strategy", "spec.leaderElectionStrategy", [strategy]) |
          	strategy := subject.spec.leaderElectionStrategy
          	not strategy in {"random", "mark", "", null}
          }

          # The CRD refuses these too, but a pull request should not be green until then.
          _shape_faults(subject) := {_fault("bad-shape", path, [path]) |
          	some field in ["labels", "annotations", "taints"]
          	value := subject.spec[field]
          	not _has_shape(field, value)
          	path := concat(".", ["spec", field])
          }

          _has_shape(_, null)

          _has_shape(field, value) if {
          	field != "taints"
          	is_object(value)
          }

          _has_shape("taints", value) if {
          	is_array(value)
          	every taint in value {
          		is_object(taint)
          	}
          }

          _size_faults(subject) := {_fault("annotations-too-large", "spec.annotations", []) |
          	hex_digits := sum([count(hex.encode(concat("", [key, value]))) | some key, value in subject.spec.annotations])
          	hex_digits / 2 > 256 * 1024
          }

          _effect_faults(subject) := {_fault("bad-effect", sprintf("%v:%v", id), id) |
          	some taint in subject.spec.taints
          	id := _taint_id(taint)
          	not id[1] in {"NoSchedule", "PreferNoSchedule", "NoExecute"}
          }

          _duplicate_faults(subject) := {_fault("duplicate-taint", sprintf("%v:%v", id), id) |
          	ids := [_taint_id(taint) | some taint in subject.spec.taints]
          	some index, id in ids
          	id in array.slice(ids, 0, index)
          }

          _taint_id(taint) := [object.get(taint, "key", ""), object.get(taint, "effect", "")]

          _entries(subject) := union({
          	{_entry("spec.labels", key, value) | some key, value in subject.spec.labels},
          	{_entry("spec.annotations", key, value) | some key, value in subject.spec.annotations},
          	{_entry("spec.taints", _taint_id(taint)[0], object.get(taint, "value", "")) | some taint in subject.spec.taints},
          })

          _entry(field, key, value) := {"field": field, "key": key, "value": value, "id": sprintf("%s[%v]", [field, key])}

          # A reserved key's fault carries its value, so that changing the value counts as a new fault.
          _entry_fault(entry) := _fault("bad-key", entry.id, [entry.field, entry.key]) if {
          	not _has_valid_key(entry)
          } else := object.union(_fault("reserved-key", entry.id, [entry.field, entry.key]), {"value": entry.value}) if {
          	_is_reserved(entry.key)
          } else := _fault("not-a-string", entry.id, [entry.field, entry.key]) if {
          	not type_name(entry.value) in {"string", "null"}
          } else := _fault("bad-value", entry.id, [entry.field, entry.key, entry.value]) if {
          	entry.field != "spec.annotations"
          	is_string(entry.value)
          	not syntax.is_label_value(entry.value)
          }

          _has_valid_key(entry) if syntax.is_key(entry.key)

          _has_valid_key(entry) if {
          	entry.field == "spec.annotations"
          	syntax.is_annotation_key(entry.key)
          }

          _is_reserved(key) if startswith(key, "yurtgate.io/")

          _is_reserved(key) if key in {
          	keys.pool, keys.desired_pool, keys.edge_worker, keys.host_network,
          	keys.previous_attributes, "kubernetes.io/hostname",
          }
        version: v1
    target: admission.k8s.gatekeeper.sh
