# Generated from rego/pool-fields-fixed by `make generate`. Do not edit.
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  annotations:
    description: A pool's nodes were set up for its `type`, `hostNetwork` and `interConnectivity`, and nothing sets them up again. Spelling out a default (Edge, false) is not a change. Older API versions carry `hostNetwork` in the annotation `nodepool.openyurt.io/hostnetwork`, so applying an unchanged manifest again passes in any version. While a pool has no record the release is unknown, so a v1beta1 write may then change neither the annotation nor the field.
    metadata.gatekeeper.sh/requires-sync-data: '[[{"groups":["yurtgate.io"],"versions":["v1alpha1"],"kinds":["NodePoolMembership"]}]]'
    metadata.gatekeeper.sh/title: A pool keeps its type and its network model
    metadata.gatekeeper.sh/version: 0.3.0
    yurtgate.io/admission-only: "true"
    yurtgate.io/causes: '[{"ids":["field-changed"],"wayOut":"Keep the value. To change it, create a new pool and move the nodes there."}]'
    yurtgate.io/rule: pool-fields-fixed
    yurtgate.io/severity: high
    yurtgate.io/way-out: Keep the value. To change it, create a new pool and move the nodes there.
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: yurtgatepoolfieldsfixed
spec:
  crd:
    spec:
      names:
        kind: YurtgatePoolFieldsFixed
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
          package lib.comparison

          import data.lib.quantity

          # options: mode, compare, default and emptyIsAbsent, as immutable-fields documents them.
          permits(options, old, new) if _permits(
          	object.get(options, "mode", "fixed"),
          	object.get(options, "compare", "exact"),
          	_comparable(options, _effective(options, old)),
          	_comparable(options, _effective(options, new)),
          )

          _effective(options, value) := object.get(options, "default", null) if {
          	_is_absent(options, value)
          } else := value

          _is_absent(_, null)

          _is_absent(options, value) if {
          	options.emptyIsAbsent == true
          	_is_empty(value)
          }

          _is_empty(value) if value in {"", []}

          _is_empty(value) if {
          	is_object(value)
          	leaves := {leaf | walk(value, [_, leaf]); not is_object(leaf)}
          	count(leaves - {"", 0, false, null, []}) == 0
          }

          # A list stays one, so that its items can be compared as the options say.
          _comparable(options, value) := value if {
          	not options.emptyIsAbsent == true
          } else := [_pruned(item) | some item in value] if {
          	is_array(value)
          } else := _pruned(value)

          # Rego cannot rebuild a nested value, so this lists its nodes by path, less the empty members and what they hold.
          _pruned(value) := nodes if {
          	type_name(value) in {"object", "array"}
          	empty := {path |
          		walk(value, [path, node])
          		is_string(path[count(path) - 1])
          		_is_absent({"emptyIsAbsent": true}, node)
          	}
          	nodes := {[path, _shape(node)] |
          		walk(value, [path, node])
          		not path in empty
          		not array.slice(path, 0, count(path) - 1) in empty
          	}
          } else := value

          _shape(node) := {} if {
          	is_object(node)
          } else := [] if {
          	is_array(node)
          } else := node

          _permits(_, compare, old, new) if _same(compare, old, new)

          _permits("setOnce", _, null, _)

          _permits("appendOnly", compare, old, new) if _extends(compare, _list(old), _list(new))

          _list(null) := []

          _list(value) := value if is_array(value)

          _extends("set", old, new) if count(_set(old) - _set(new)) == 0

          _extends(compare, old, new) if {
          	every index, item in old {
          		_same(compare, item, new[index])
          	}
          }

          _same(_, old, new) if old == new

          _same("set", old, new) if _set(old) == _set(new)

          _same("quantity", old, new) if quantity.canonical(old) == quantity.canonical(new)

          _set(list) := {item | some item in list} if is_array(list)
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
          package lib.quantity

          _decimal := {"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}

          _binary := {"Ki": 10, "Mi": 20, "Gi": 30, "Ti": 40, "Pi": 50, "Ei": 60}

          _max_int64 := "9223372036854775807"

          # One value for all spellings of an amount; undefined for what is not a quantity.
          canonical(value) := _signed(sign, _round_up(_amount(concat("", [whole, fraction]), 0 - count(fraction), suffix))) if {
          	[[_, sign, whole, fraction, suffix]] := regex.find_all_string_submatch_n(
          		`^([+-]?)([0-9]*)(?:\.([0-9]*))?([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,9})?$`,
          		_spelling(value), 1,
          	)
          	count(whole) + count(fraction) > 0
          }

          _spelling(value) := value if is_string(value)

          _spelling(value) := json.marshal(value) if is_number(value)

          _signed(sign, amount) := 0 if {
          	amount.digits == ""
          } else := [sign == "-", amount.digits, amount.exponent]

          _amount(digits, exponent, suffix) := _normal(digits, exponent + _decimal[suffix])

          _amount(digits, exponent, suffix) := _normal(digits, exponent + _integer(substring(suffix, 1, -1))) if {
          	regex.match(`^[eE][+-]?[0-9]`, suffix)
          }

          # Rego reads at most 19 digits exactly; a longer binary quantity is compared as text.
          _amount(digits, exponent, suffix) := _capped(_normal(shifted, short.exponent)) if {
          	short := _normal(digits, exponent)
          	count(short.digits) <= 19
          	shifted := sprintf("%d", [bits.lsh(_integer(short.digits), _binary[suffix])])
          }

          _integer(text) := 0 - _unsigned(substring(text, 1, -1)) if {
          	startswith(text, "-")
          } else := _unsigned(trim_prefix(text, "+"))

          _unsigned(digits) := 0 if {
          	trim_left(digits, "0") == ""
          } else := to_number(trim_left(digits, "0"))

          # The amount is digits times ten to the exponent, with no zero at either end of digits.
          _normal(digits, exponent) := {
          	"digits": trim(digits, "0"),
          	"exponent": (exponent + count(digits)) - count(trim_right(digits, "0")),
          }

          # Kubernetes caps binary quantities at the largest int64.
          _capped(amount) := _normal(_max_int64, 0) if {
          	amount.digits != ""
          	[count(amount.digits) + amount.exponent, amount.digits] > [count(_max_int64), _max_int64]
          } else := amount

          # Kubernetes keeps nine decimal places, and rounds the rest away from zero.
          _round_up(amount) := _increment(substring(amount.digits, 0, max([0, (count(amount.digits) + amount.exponent) + 9]))) if {
          	amount.digits != ""
          	amount.exponent < -9
          } else := amount

          _increment(nanos) := _normal(concat("", [substring(head, 0, last), digit]), (count(padded) - count(head)) - 9) if {
          	padded := concat("", ["0", nanos])
          	head := trim_right(padded, "9")
          	last := count(head) - 1
          	digit := format_int(to_number(substring(head, last, 1)) + 1, 10)
          }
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
          package rules.pool_fields_fixed

          import data.lib.comparison
          import data.lib.exemption
          import data.lib.finding
          import data.lib.pool
          import data.lib.record
          import data.lib.request

          violation contains finding.new(
          	"NodePool %s cannot change %s from %s to %s. Keep it, or create a new pool and move the nodes there.",
          	[request.name, field, old, new],
          	{"cause": "field-changed", "key": field, "from": old, "to": new},
          ) if {
          	request.is_update
          	some field, old in _fields(request.old)
          	new := _fields(request.new)[field]
          	not comparison.permits({"mode": "fixed"}, old, new)
          	not exemption.applies
          }

          _fields(subject) := {
          	"type": pool.type_of(subject),
          	"hostNetwork": _host_network(subject),
          	"interConnectivity": object.get(subject, ["spec", "interConnectivity"], false) == true,
          }

          # What v1beta1 means depends on the release. OpenYurt 1.7, which stores v1beta2, drops its field, so a manifest
          # that sets the field of a pool without hostNetwork changes nothing. Up to 1.6 the field is the truth, but
          # adding the annotation counts too, since that is what an upgrade will read. With no record either counts.
          _host_network(subject) := pool.host_network_annotation(subject) if {
          	pool.version(subject) == "v1beta1"
          	record.fact(request.name, "storedVersion") == "v1beta2"
          	not pool.host_network(request.old)
          } else := pool.host_network_field(subject) if {
          	pool.version(subject) == "v1beta1"
          	record.fact(request.name, "storedVersion") == "v1beta1"
          	pool.host_network(request.old)
          } else := pool.host_network_field(subject) if {
          	pool.version(subject) == "v1beta1"
          	not record.exists(request.name)
          	pool.host_network_field(request.old) != pool.host_network_field(request.new)
          } else := pool.host_network(subject)
        version: v1
    target: admission.k8s.gatekeeper.sh
