# Generated from rego/ by `make generate`. Do not edit.
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  annotations:
    description: Runs the rules that a constraint lists by id, at less cost to each request than a constraint for each.
    metadata.gatekeeper.sh/requires-sync-data: '[[{"groups":["yurtgate.io"],"versions":["v1alpha1"],"kinds":["NodePoolMembership"]}]]'
    metadata.gatekeeper.sh/title: All of yurtgate's rules
    metadata.gatekeeper.sh/version: 0.3.0
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: yurtgaterules
spec:
  crd:
    spec:
      names:
        kind: YurtgateRules
      validation:
        openAPIV3Schema:
          properties:
            edgeLabel:
              description: The label that marks an edge worker, if OpenYurt was built with another than `openyurt.io/is-edge-worker`.
              minLength: 1
              type: string
            poolLabel:
              description: The label that names a node's pool, if OpenYurt was built with another than `apps.openyurt.io/nodepool`.
              minLength: 1
              type: string
            rules:
              additionalProperties:
                properties:
                  auditAction:
                    description: The action that `yurtgate audit` reports for the rule, if not the constraint's.
                    enum:
                    - deny
                    - warn
                    - dryrun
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
                  hostNetworkPools:
                    description: The names of the only pools that may have `hostNetwork`. An empty list allows none.
                    items:
                      type: string
                    type: array
                  lifted:
                    description: Switches the rule off, for break-glass.
                    type: boolean
                  maxNodes:
                    description: The most nodes that a pool may have.
                    minimum: 1
                    type: integer
                  namePattern:
                    description: A regular expression of RE2 that must match a pool's whole name.
                    maxLength: 256
                    type: string
                    x-kubernetes-validations:
                    - message: must be a regular expression of RE2
                      rule: size(''.find(self) + ''.find('(?:' + self + ')')) == 0
                  names:
                    description: Which names belong to which pool, in at most 500 entries. The first that matches counts.
                    items:
                      properties:
                        pattern:
                          description: A regular expression of RE2, in at most 256 characters, that matches a node's whole name.
                          maxLength: 256
                          type: string
                          x-kubernetes-validations:
                          - message: must be a regular expression of RE2
                            rule: size(''.find(self) + ''.find('(?:' + self + ')')) == 0
                        pool:
                          description: The pool of those names. `$1` or `${1}` stands for the pattern's first group.
                          minLength: 1
                          type: string
                      required:
                      - pattern
                      - pool
                      type: object
                    maxItems: 500
                    minItems: 1
                    type: array
                  requirePod:
                    description: Report every member without a yurthub pod. For OpenYurt up to 1.6.
                    type: boolean
                  requiredLabels:
                    description: The labels that a pool must have in its own `metadata`, at most 100.
                    items:
                      properties:
                        key:
                          description: The label's key.
                          minLength: 1
                          type: string
                        pattern:
                          description: A regular expression that must match its whole value. Without one, any value will do.
                          maxLength: 256
                          type: string
                          x-kubernetes-validations:
                          - message: must be a regular expression of RE2
                            rule: size(''.find(self) + ''.find('(?:' + self + ')')) == 0
                      required:
                      - key
                      type: object
                    maxItems: 100
                    type: array
                  writers:
                    description: If set, only these users or groups, and the node itself, may change the label. On OpenYurt 1.7 list `system:serviceaccount:kube-system:yurt-manager-yurt-node-conversion-controller`.
                    items:
                      minLength: 1
                      type: string
                    type: array
                type: object
              description: The rules to run, by id, each with its own parameters.
              maxProperties: 18
              nullable: true
              type: object
              x-kubernetes-validations:
              - message: 'each key must be a rule''s id: node-identity, node-own-attributes, node-pool-exists, node-pool-fixed, node-pool-required, node-pool-terminating, node-role, node-yurthub, pool-api-version, pool-fields-fixed, pool-in-use, pool-occupied, pool-spec, pool-standards, pool-type-label'
                rule: self.all(id, id in ['node-identity', 'node-own-attributes', 'node-pool-exists', 'node-pool-fixed', 'node-pool-required', 'node-pool-terminating', 'node-role', 'node-yurthub', 'pool-api-version', 'pool-fields-fixed', 'pool-in-use', 'pool-occupied', 'pool-spec', 'pool-standards', 'pool-type-label'])
              - message: hostNetworkPools is a parameter of pool-standards only
                rule: self.all(id, id in ['pool-standards'] || !has(self[id].hostNetworkPools))
              - message: maxNodes is a parameter of pool-standards only
                rule: self.all(id, id in ['pool-standards'] || !has(self[id].maxNodes))
              - message: namePattern is a parameter of pool-standards only
                rule: self.all(id, id in ['pool-standards'] || !has(self[id].namePattern))
              - message: names is a parameter of node-identity only
                rule: self.all(id, id in ['node-identity'] || !has(self[id].names))
              - message: requirePod is a parameter of node-yurthub only
                rule: self.all(id, id in ['node-yurthub'] || !has(self[id].requirePod))
              - message: requiredLabels is a parameter of pool-standards only
                rule: self.all(id, id in ['pool-standards'] || !has(self[id].requiredLabels))
              - message: writers is a parameter of node-role only
                rule: self.all(id, id in ['node-role'] || !has(self[id].writers))
              - message: node-identity needs the parameter names
                rule: '!(''node-identity'' in self) || has(self[''node-identity''].names)'
          type: object
  targets:
  - code:
    - engine: Rego
      source:
        libs:
        - |
          package lib.attributes

          of(node) := _flat({
          	"labels": object.get(node, ["metadata", "labels"], {}),
          	"annotations": object.get(node, ["metadata", "annotations"], {}),
          	"taints": object.get(node, ["spec", "taints"], []),
          })

          # One entry of of(node), at less cost.
          value_on(node, "label", key) := node.metadata.labels[key]

          value_on(node, "annotation", key) := node.metadata.annotations[key]

          value_on(node, "taint", key) := [object.get(taint, "value", "") | some taint in node.spec.taints; _taint_key(taint) == key][0]

          # Empty where the annotation is absent or unreadable.
          listed(node, annotation) := _flat(json.unmarshal(node.metadata.annotations[annotation])) if {
          	not is_unreadable(node, annotation)
          } else := {}

          is_unreadable(node, annotation) if {
          	text := node.metadata.annotations[annotation]
          	not _is_readable(text)
          }

          _is_readable(text) if {
          	json.is_valid(text)
          	list := json.unmarshal(text)
          	is_object(list)
          	_is_string_map(object.get(list, "labels", null))
          	_is_string_map(object.get(list, "annotations", null))
          	_is_taint_list(object.get(list, "taints", null))
          }

          _is_string_map(null)

          _is_string_map(entries) if {
          	is_object(entries)
          	every value in entries {
          		is_string(value)
          	}
          }

          _is_taint_list(null)

          _is_taint_list(taints) if {
          	is_array(taints)
          	every taint in taints {
          		_is_string_map(object.remove(taint, {"timeAdded"}))
          		_is_time(object.get(taint, "timeAdded", null))
          	}
          }

          _is_time(null)

          # Rego's clock covers fewer years than Go's, which the controller reads with.
          _is_time(text) if is_number(time.parse_rfc3339_ns(regex.replace(text, `^\d{4}`, "2000")))

          # Of two taints with one key and effect, OpenYurt applies the first.
          _flat(list) := object.union_n(array.concat(
          	[
          		{["label", key]: value | some key, value in list.labels},
          		{["annotation", key]: value | some key, value in list.annotations},
          	],
          	array.reverse([{["taint", _taint_key(taint)]: object.get(taint, "value", "")} | some taint in list.taints]),
          ))

          _taint_key(taint) := concat(":", [object.get(taint, "key", ""), object.get(taint, "effect", "")])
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
          package lib.pattern

          fits(pattern, text) if regex.match(_anchored(pattern), text)

          expand(pattern, text, template) := regex.replace(text, _anchored(pattern), template)

          is_valid(pattern) if {
          	_compiles(pattern)
          	_compiles(_anchored(pattern))
          }

          # regex.is_valid would compile the pattern again for each request. regex.match keeps it, and is undefined for a bad one.
          _compiles(pattern) if regex.match(pattern, "") in {true, false}

          _anchored(pattern) := concat("", ["^(?:", pattern, ")$"])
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
        - |
          package lib.rule_node_identity

          import data.lib.exemption
          import data.lib.finding
          import data.lib.node
          import data.lib.pattern
          import data.lib.registration
          import data.lib.request

          violation contains _misplacement if {
          	input.review.kind.kind == "Node"
          	node.pool != node.old_pool
          	not request.is_delete
          	not node.pool in {"", _pool_of(request.name)}
          	not registration.is_repeated
          	not exemption.applies_in(node.pool)
          }

          # A request's spec cannot change, so only its creation can make anything worse.
          violation contains _misuse if {
          	input.review.kind.kind == "CertificateSigningRequest"
          	not request.is_update
          	not request.is_delete
          }

          _misplacement := _bad_names if {
          	not _names_are_valid
          } else := _misplaced_member if {
          	request.is_audit
          } else := _misplaced_join

          _misplaced_member := finding.new(
          	"Node %s is in pool %s, but its name belongs to no pool. If it is meant to be there, add its name to the constraint.",
          	[request.name, node.pool],
          	{"cause": "without-a-pools-name"},
          ) if {
          	_pool_of(request.name) == ""
          } else := finding.new(
          	concat(" ", [
          		"Node %s is in pool %s, but its name belongs to pool %s.",
          		node.reset_advice("Find out whose host it is, then move or exempt it."),
          	]),
          	[request.name, node.pool, _pool_of(request.name)],
          	{"cause": "in-wrong-pool"},
          )

          _misplaced_join := finding.new(
          	concat(" ", [
          		"Node %s cannot join pool %s, since its name belongs to no pool.",
          		node.reset_advice("Give the host a name of that pool."),
          	]),
          	[request.name, node.pool],
          	{"cause": "joins-without-a-pools-name"},
          ) if {
          	_pool_of(request.name) == ""
          } else := finding.new(
          	concat(" ", [
          		"Node %s cannot join pool %s, since its name belongs to pool %s.",
          		node.reset_advice("Join that pool, or give the host another name."),
          	]),
          	[request.name, node.pool, _pool_of(request.name)],
          	{"cause": "joins-wrong-pool"},
          )

          _misuse := finding.new(
          	"CertificateSigningRequest %s of %s cannot be read, so it may be for any node. Send a plain PKCS#10 request in PEM.",
          	[request.name, _requester.username],
          	{"cause": "unreadable-request"},
          ) if {
          	true in {_by_node, _by_token}
          	not _common_name
          	not exemption.applies_to("", "")
          }

          _misuse := finding.new(
          	"%s may not ask for a certificate of node %s. A node asks only for its own; join another host with a bootstrap token.",
          	[_requester.username, _asked_name],
          	{"cause": "asks-for-another-node"},
          ) if {
          	_by_node
          	_common_name != _requester.username
          	not exemption.applies_to("", "")
          }

          _misuse := _token_misuse if {
          	_by_token
          	not _by_node
          	not _token_is_exempt
          }

          _token_misuse := _bad_names if {
          	_asked_name
          	not _names_are_valid
          } else := finding.new(
          	"%s may not ask for a certificate of node %s, whose name belongs to pool %s. Use a token in the group %s.",
          	[_requester.username, _asked_name, _asked_pool, concat("", [_group_prefix, replace(_asked_pool, ".", ":")])],
          	{"cause": "token-of-another-pool"},
          ) if {
          	_asked_pool != ""
          	not _asked_pool in _token_pools
          } else := finding.new(
          	"%s is a token of pool %s, and may not ask for a certificate of node %s, whose name belongs to no pool. Give the host a name of that pool.",
          	[_requester.username, min(_token_pools), _asked_name],
          	{"cause": "token-for-no-pools-name"},
          ) if {
          	_asked_pool == ""
          	count(_token_pools) > 0
          }

          _token_is_exempt if exemption.applies_to(_asked_name, _asked_pool)

          # An exempt pool's token must not get the names of other pools.
          _token_is_exempt if {
          	_asked_pool == ""
          	some pool in _token_pools
          	exemption.applies_to(_asked_name, pool)
          }

          # The API server refuses such a constraint. gator does not, and must not take it for one that admits.
          _bad_names := finding.new(
          	"The constraint's names are missing or hold a bad pattern, so %s cannot be judged. Correct spec.parameters.names.",
          	[request.name],
          	{"cause": "bad-names"},
          )

          _names_are_valid if {
          	count(input.parameters.names) > 0
          	every entry in input.parameters.names {
          		pattern.is_valid(entry.pattern)
          		is_string(entry.pool)
          	}
          }

          default _pool_of(_) := ""

          _pool_of(name) := pools[0] if {
          	_names_are_valid
          	pools := [pattern.expand(entry.pattern, name, entry.pool) |
          		some entry in input.parameters.names
          		pattern.fits(entry.pattern, name)
          	]
          }

          _common_name := crypto.x509.parse_certificate_request(request.new.spec.request).Subject.CommonName

          _asked_name := trim_prefix(_common_name, _node_prefix) if startswith(_common_name, _node_prefix)

          _asked_pool := _pool_of(_asked_name)

          # The API server notes the requester in the spec, which is all that an audit has.
          _requester := object.union({"username": "", "groups": []}, request.new.spec) if {
          	request.is_audit
          } else := object.union({"username": "", "groups": []}, input.review.userInfo)

          default _by_node := false

          _by_node if startswith(_requester.username, _node_prefix)

          _by_node if "system:nodes" in _requester.groups

          default _by_token := false

          _by_token if startswith(_requester.username, "system:bootstrap:")

          _by_token if strings.any_prefix_match(_requester.groups, "system:bootstrappers")

          _token_pools contains replace(trim_prefix(group, _group_prefix), ":", ".") if {
          	some group in _requester.groups
          	startswith(group, _group_prefix)
          }

          _node_prefix := "system:node:"

          _group_prefix := "system:bootstrappers:pool:"
        - |
          package lib.rule_node_own_attributes

          import data.lib.attributes
          import data.lib.exemption
          import data.lib.finding
          import data.lib.keys
          import data.lib.node
          import data.lib.record
          import data.lib.request

          violation contains found if {
          	request.is_write
          	some found in _refusals
          	not exemption.applies
          }

          violation contains found if {
          	request.is_audit
          	some found in _faults
          	not exemption.applies
          }

          _refusals contains finding.new(
          	"Node %s: its own %s %s is not on record yet, so its pool cannot take it over. The pool's status and other nodes wait for yurtgate-sync to record it; if this lasts, check that it runs.",
          	[request.name, kind, key],
          	{"cause": "not-recorded", "key": sprintf("%s %s", [kind, key])},
          ) if {
          	request.is_update
          	_changes(keys.previous_attributes)
          	not attributes.is_unreadable(request.new, keys.own_attributes)

          	# That would be a repair, and the controller records nothing before it.
          	not attributes.is_unreadable(request.old, keys.previous_attributes)
          	some [kind, key] in _newly_claimed
          	own := _held[[kind, key]]
          	not _recorded[[kind, key]] == own
          }

          _refusals contains finding.new(
          	"Node %s: a kubelet cannot write the annotation %s. Leave it as it is.",
          	[request.name, annotation],
          	{"cause": "written-by-kubelet", "key": annotation},
          ) if {
          	request.by_kubelet
          	some annotation in _bookkeeping
          	_changes(annotation)
          }

          _refusals contains finding.new(
          	"Node %s: only yurtgate-sync changes the annotation yurtgate.io/own-attributes. Leave it as it is.",
          	[request.name],
          	{"cause": "record-changed"},
          ) if {
          	_is_update_by_others
          	_changes(keys.own_attributes)
          	not attributes.is_unreadable(request.old, keys.own_attributes)
          }

          _refusals contains finding.new(
          	"Node %s is in pool %s, so its annotation nodepool.openyurt.io/previous-attributes must stay, and stay readable. Keep it; it goes when the node is released.",
          	[request.name, node.old_pool],
          	{"cause": "claims-removed"},
          ) if {
          	_is_update_by_others
          	_changes(keys.previous_attributes)
          	_loses_claims
          	node.old_pool != ""
          }

          _refusals contains finding.new(
          	"Node %s: its annotation nodepool.openyurt.io/previous-attributes must stay readable. Leave it as it is.",
          	[request.name],
          	{"cause": "claims-garbled"},
          ) if {
          	_is_update_by_others
          	_changes(keys.previous_attributes)
          	_garbles_claims
          	node.old_pool == ""
          }

          _refusals contains finding.new(
          	"Node %s would keep its pool's %s %s while nodepool.openyurt.io/previous-attributes stops listing it, and could lose its own value. Leave that annotation as it is.",
          	[request.name, kind, key],
          	{"cause": "claim-dropped", "key": sprintf("%s %s", [kind, key])},
          ) if {
          	_is_update_by_others
          	_changes(keys.previous_attributes)
          	not _garbles_claims
          	some [kind, key], claim in _claimed_before
          	not _claimed[[kind, key]] == claim
          	not _claimed[[kind, key]] == _kept[[kind, key]]
          	_passes_for_own([kind, key])
          }

          _faults contains finding.new(
          	concat(" ", [
          		"Node %s has no room in its annotations to record its own %s, so pool %s waits for it.",
          		_way_to_room.text,
          	]),
          	array.concat([request.name, _largest_own, node.pool], _way_to_room.args),
          	{"cause": "no-room", "attributes": sort({concat(" ", id) | some id, _ in _own})},
          ) if {
          	count(_own) > 0
          	record.exists(node.pool)
          	_excess > 0
          }

          _faults contains finding.new(
          	"Node %s is in no pool but still carries a pool's attributes. yurtgate-sync cleans released nodes. Otherwise remove what nodepool.openyurt.io/previous-attributes lists and then that annotation.",
          	[request.name],
          	{"cause": "left-behind", "attributes": sort({concat(" ", id) | some id, _ in _claimed})},
          ) if {
          	count(_claimed) > 0
          	node.pool == ""
          }

          _faults contains finding.new(
          	"Node %s has an unreadable annotation %s. Rewrite it as a JSON object of labels, annotations and taints.",
          	[request.name, annotation],
          	{"cause": "unreadable", "key": annotation},
          ) if {
          	some annotation in _bookkeeping
          	attributes.is_unreadable(request.new, annotation)
          }

          _bookkeeping := [keys.own_attributes, keys.previous_attributes]

          _annotation(subject, key) := object.get(subject, ["metadata", "annotations", key], null)

          _changes(key) if _annotation(request.old, key) != _annotation(request.new, key)

          _loses_claims if _annotation(request.new, keys.previous_attributes) == null

          _loses_claims if _garbles_claims

          _garbles_claims if {
          	attributes.is_unreadable(request.new, keys.previous_attributes)
          	not attributes.is_unreadable(request.old, keys.previous_attributes)
          }

          # OpenYurt changes a key in the same write as its claim, but for the keys that it puts back itself.
          _passes_for_own(id) if {
          	node.old_pool != ""
          	not _loses_claims
          	id in object.keys(_kept)
          	not id in {
          		["label", keys.pool], ["label", keys.host_network], ["label", keys.pool_type],
          		["annotation", keys.previous_attributes],
          	}
          }

          # A released node may keep the pool's value, unless that blocks the return of its own.
          _passes_for_own(id) if {
          	node.old_pool == ""
          	_kept[id] == _claimed_before[id]
          	_claimed_before[id] != _recorded[id]
          }

          _is_update_by_others if {
          	request.is_update
          	not request.by_kubelet
          	not request.by_controller
          }

          _held := attributes.of(request.old)

          _kept := attributes.of(request.new)

          _recorded := attributes.listed(request.new, keys.own_attributes)

          _claimed := attributes.listed(request.new, keys.previous_attributes)

          _claimed_before := attributes.listed(request.old, keys.previous_attributes)

          _newly_claimed := object.keys(_claimed) - object.keys(_claimed_before)

          _unrecorded[[kind, key]] := value if {
          	some claim in record.fact(node.pool, "claims")
          	[kind, key] := split(claim, " ")
          	value := attributes.value_on(request.new, kind, key)
          	not [kind, key] in object.keys(_claimed)
          	not _recorded[[kind, key]] == value
          }

          # Kubernetes' limit on the keys and values of an object's annotations together.
          _annotation_limit := 262144

          _annotation_sizes[key] := count(key) + finding.bytes(value) if some key, value in request.new.metadata.annotations

          _own := object.union(_recorded, _unrecorded)

          _pool_annotations contains trim_prefix(claim, "annotation ") if {
          	some claim in record.fact(node.pool, "claims")
          	startswith(claim, "annotation ")
          }

          _held_annotations contains id[1] if {
          	some id, _ in _claimed
          	id[0] == "annotation"
          }

          # Two writes must fit: the controller's, which may move a claimed annotation into the record, and then OpenYurt's.
          _excess := (_record_size + max([_size_beside_record, _size_once_taken_over])) - _annotation_limit

          _size_beside_record := _size_without({keys.own_attributes} | (_pool_annotations - _held_annotations))

          _size_once_taken_over := _claim_bytes + _size_without(union({
          	{keys.own_attributes, keys.previous_attributes},
          	_pool_annotations,
          	_held_annotations,
          }))

          _size_without(left_out) := sum([size | some size in object.remove(_annotation_sizes, left_out)])

          default _claim_bytes := 0

          _claim_bytes := record.fact(node.pool, "claimBytes")

          _record_size := (object.get(_annotation_sizes, keys.own_attributes, count(keys.own_attributes)) + added) - replaced if {
          	added := sum([_entry_size(id, value) | some id, value in _unrecorded])
          	replaced := sum([_json_size(_recorded[id]) | some id, _ in _unrecorded])
          }

          # The JSON around an entry takes at most 64 bytes.
          _entry_size(id, value) := (count(id[1]) + _json_size(value)) + 64

          # Unlike json.marshal, the controller does not escape HTML.
          _json_size(text) := finding.bytes(json.marshal(regex.replace(text, `[<>&]`, "x")))

          _largest_own := concat(" ", max({[count(value), id] | some id, value in _own})[1])

          default _way_to_room := {"text": "Shorten the pool's annotations, or drop the key from the pool.", "args": []}

          _way_to_room := {"text": "Save and shorten its annotation %s, or drop the key from the pool.", "args": [key]} if {
          	editable := object.remove(_annotation_sizes, {keys.own_attributes, keys.previous_attributes} | _held_annotations)
          	[size, key] := max({[bytes, name] | some name, bytes in editable})
          	size > _excess
          }
        - |
          package lib.rule_node_pool_exists

          import data.lib.exemption
          import data.lib.finding
          import data.lib.node
          import data.lib.record
          import data.lib.request

          violation contains finding.new(
          	"Node %s joins pool %s, which has no membership record. Check the name; if the pool is new, its record will follow.",
          	[request.name, node.pool],
          	{"cause": "joins-unknown-pool"},
          ) if {
          	request.is_write
          	node.old_pool == ""
          	_pool_is_unknown
          }

          violation contains finding.new(
          	"Node %s is in pool %s, which is missing or has no membership record. Recreate the pool first: OpenYurt refuses even to cordon an orphan.",
          	[request.name, node.pool],
          	{"cause": "orphan"},
          ) if {
          	request.is_audit
          	_pool_is_unknown
          }

          _pool_is_unknown if {
          	node.pool != ""
          	not record.exists(node.pool)
          	not exemption.applies_in(node.pool)
          }
        - |
          package lib.rule_node_pool_fixed

          import data.lib.exemption
          import data.lib.finding
          import data.lib.keys
          import data.lib.node
          import data.lib.record
          import data.lib.registration
          import data.lib.request

          violation contains found if {
          	request.is_write
          	some found in _refusals
          	not exemption.applies
          }

          violation contains found if {
          	request.is_audit
          	some found in _faults
          	not exemption.applies
          }

          _refusals contains finding.new(
          	concat(" ", [
          		"Node %s cannot move from pool %s to %s.",
          		node.reset_advice("Drain it, delete the Node, reset the host and join again."),
          	]),
          	[request.name, node.old_pool, node.pool],
          	{"cause": "moved", "from": node.old_pool, "to": node.pool},
          ) if {
          	_moves
          }

          _refusals contains finding.new(
          	concat(" ", ["Node %s cannot leave pool %s:", _release_obstacle.text]),
          	[request.name, node.old_pool],
          	{"cause": _release_obstacle.cause, "from": node.old_pool},
          ) if {
          	_leaves
          }

          _refusals contains finding.new(
          	concat(" ", [
          		"Node %s was released from pool %s and cannot join %s.",
          		node.reset_advice("Rejoin its pool, or delete the Node and register it again."),
          	]),
          	[request.name, _old_mark, node.pool],
          	{"cause": "rejoined-elsewhere", "from": _old_mark, "to": node.pool},
          ) if {
          	_was_released
          	not node.pool in {"", _old_mark}
          }

          _refusals contains finding.new(
          	"Node %s is in no pool, so its annotation yurtgate.io/released-from must stay. It can go once the node rejoins pool %s.",
          	[request.name, _old_mark],
          	{"cause": "mark-changed", "from": _old_mark},
          ) if {
          	_was_released
          	node.pool == ""
          	_mark != _old_mark
          }

          _refusals contains finding.new(
          	"Node %s: a kubelet cannot set yurtgate.io/released-from. Have an administrator release the node.",
          	[request.name],
          	{"cause": "mark-by-kubelet"},
          ) if {
          	request.by_kubelet
          	_sets_mark
          	not _leaves
          }

          _refusals contains finding.new(
          	"Node %s cannot be marked as released from %s, a pool that it is not in. Leave yurtgate.io/released-from out, or name its pool.",
          	[request.name, _mark],
          	{"cause": "mark-false", "mark": _mark},
          ) if {
          	request.is_update
          	not request.by_kubelet
          	_sets_mark
          	_mark != node.old_pool
          	not _leaves
          }

          _refusals contains finding.new(
          	concat(" ", [
          		"Node %s cannot change or lose its label nodepool.openyurt.io/hostnetwork.",
          		node.reset_advice("Keep it, or delete the Node and register it again."),
          	]),
          	[request.name],
          	{"cause": "host-network-changed"},
          ) if {
          	request.old.metadata.labels[keys.host_network] != object.get(request.new, ["metadata", "labels", keys.host_network], null)
          }

          _refusals contains _disagreement if {
          	node.desired_label(request.new) != node.desired_label(request.old)
          	not registration.is_repeated
          }

          _faults contains _disagreement

          _faults contains finding.new(
          	concat(" ", ["Node %s is in pool %s but was seen in %s before.", _after_a_move]),
          	[request.name, node.pool, earlier],
          	{"cause": "seen-elsewhere", "from": earlier},
          ) if {
          	earlier := record.member(node.pool, request.new).seenIn
          	earlier != ""
          }

          _faults contains finding.new(
          	concat(" ", ["Node %s is in pool %s but was released from %s.", _after_a_move]),
          	[request.name, node.pool, _mark],
          	{"cause": "mark-disagrees", "from": _mark},
          ) if {
          	not _mark in {"", node.pool}
          	node.pool != ""
          }

          _disagreement := finding.new(
          	"Node %s is in pool %s, but its label apps.openyurt.io/desired-nodepool says %s. Remove that label.",
          	[request.name, node.pool, desired],
          	{"cause": "desired-disagrees", "desired": desired},
          ) if {
          	desired := node.desired_label(request.new)
          	not desired in {"", node.pool}
          }

          _after_a_move := node.reset_advice(concat(" ", [
          	"If the move was approved, exempt the node.",
          	"If not, drain it, delete the Node, reset the host and register it again.",
          ]))

          _mark := node.release_mark(request.new)

          _old_mark := node.release_mark(request.old)

          _moves if {
          	node.old_pool != ""
          	not node.pool in {"", node.old_pool}
          }

          _leaves if {
          	node.old_pool != ""
          	node.pool == ""
          }

          # OpenYurt reverts the node when the pool label goes, whatever the legacy label says.
          _leaves if {
          	node.pool_label(request.old) != ""
          	node.pool_label(request.new) == ""
          	not _moves
          }

          _was_released if {
          	_old_mark != ""
          	node.old_pool == ""
          }

          _sets_mark if {
          	not _mark in {"", _old_mark}
          	not _stays_released
          }

          _stays_released if {
          	_was_released
          	node.pool == ""
          }

          _release_obstacle := {
          	"cause": "release-by-kubelet",
          	"text": "a kubelet cannot release a node. Have an administrator release it.",
          } if {
          	request.by_kubelet
          } else := {
          	"cause": "release-converting",
          	"text": "it is being converted. Wait for the conversion to end, then release it.",
          } if {
          	node.is_converting(request.old)
          } else := {
          	"cause": "release-not-cordoned",
          	"text": "it is not cordoned. Drain it, annotate it yurtgate.io/released-from=<its pool>, then remove the label.",
          } if {
          	not request.old.spec.unschedulable == true
          } else := {
          	"cause": "release-not-marked",
          	"text": "it is not marked as released. Annotate it yurtgate.io/released-from=<its pool>, then remove the label.",
          } if {
          	_mark != node.old_pool
          }
        - |
          package lib.rule_node_pool_required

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
        - |
          package lib.rule_node_pool_terminating

          import data.lib.exemption
          import data.lib.finding
          import data.lib.node
          import data.lib.record
          import data.lib.registration
          import data.lib.request

          violation contains finding.new(
          	"Node %s cannot join pool %s, which is being deleted. Join another pool, or wait until it is gone and create it again.",
          	[request.name, node.pool],
          	{"cause": "joins-terminating-pool"},
          ) if {
          	request.is_write
          	node.pool != node.old_pool
          	record.fact(node.pool, "terminating") == true
          	not _has_lapsed
          	not _is_restart
          	not exemption.applies_in(node.pool)
          }

          _has_lapsed if time.now_ns() >= time.parse_rfc3339_ns(record.field(node.pool, "closed").until)

          # An empty pool is about to go, and must not be joined by a released node that was deleted a moment ago.
          _is_restart if {
          	registration.is_repeated
          	record.field(node.pool, "count") > 0
          }
        - |
          package lib.rule_node_role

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
        - |
          package lib.rule_node_yurthub

          import data.lib.exemption
          import data.lib.finding
          import data.lib.keys
          import data.lib.node
          import data.lib.record
          import data.lib.request

          violation contains found if {
          	request.is_audit
          	some found in _findings
          	not _is_misplaced_control_plane
          	not exemption.applies
          }

          _findings contains finding.new(
          	"Node %s reports %s. Read the log of its conversion Job and fix the cause. Then drain the node and delete the Job to try again.",
          	[request.name, _failure],
          	{"cause": "conversion-failed", "reason": _failure},
          )

          _findings contains finding.new(
          	"Node %s is in the Edge pool %s but is not an edge worker and is not being converted. Drain it, then run yurtgate node convert.",
          	[request.name, node.pool],
          	{"cause": "not-converted"},
          ) if {
          	_role != "true"
          	_side == "edge"
          	not node.is_converting(request.new)
          	not _failure
          }

          _findings contains finding.new(
          	"Node %s in pool %s has no yurthub pod. Drain it, then run yurtgate node convert.",
          	[request.name, node.pool],
          	{"cause": "no-yurthub"},
          ) if {
          	_needs_pod
          	record.field(node.pool, "yurthubObserved") == true
          	_mode == ""
          }

          _findings contains finding.new(
          	concat(" ", [
          		"Node %s runs yurthub with --working-mode=%s, but pool %s needs %s.",
          		node.reset_advice("Drain it, reset the host and join again with that node type."),
          	]),
          	[request.name, _mode, node.pool, _side],
          	{"cause": "wrong-mode", "mode": _mode, "expected": _side},
          ) if {
          	_mode != ""
          	_mode != _side
          }

          _failure := object.get(condition, "reason", "a failed conversion") if {
          	condition := node.conversion(request.new)
          	condition.status == "True"
          }

          _side := {"Edge": "edge", "Cloud": "cloud"}[record.fact(node.pool, "type")]

          # It must leave the pool, not be converted or reset. node-role reports it.
          _is_misplaced_control_plane if {
          	node.is_control_plane
          	_side == "edge"
          }

          _role := object.get(request.new, ["metadata", "labels", keys.edge_worker], null)

          # Undefined for a node that the record does not list: nothing is known of its pod.
          _mode := object.get(record.member(node.pool, request.new), "yurthub", "")

          _needs_pod if input.parameters.requirePod == true

          _needs_pod if {
          	_role == null
          	_side == "cloud"
          }
        - |
          package lib.rule_pool_api_version

          import data.lib.exemption
          import data.lib.finding
          import data.lib.pool
          import data.lib.record
          import data.lib.request

          violation contains finding.new(
          	concat("", ["NodePool %s: a write through %s would overwrite ", _listing, ". Write it through apps.openyurt.io/%s."]),
          	[request.name, _written, _stored],
          	{"cause": "fields-lost", "fields": sort(_lost), "version": _written, "storedVersion": _stored},
          ) if {
          	request.is_update
          	_age[_written] > _age[_stored]
          	not record.is_for_another(request.new)
          	count(_lost) > 0
          	not exemption.applies
          }

          _age := {"v1beta2": 0, "v1beta1": 1, "v1alpha1": 2}

          # The client's version, also where the API server converted the request for a webhook.
          _written := object.get(input.review, ["requestKind", "version"], input.review.kind.version)

          _stored := record.fact(request.name, "storedVersion")

          # The values that survive the conversion. The record leaves out a field that the pool does not set.
          _kept := {
          	"interConnectivity": {false},
          	"enableLeaderElection": {false},
          	"leaderElectionStrategy": {"", "random"},
          	"leaderReplicas": {0, 1},
          	"leaderNodeLabelSelector": {{}},
          	"poolScopeMetadata": {[]},
          }

          _lost contains field if {
          	some field, kept in _kept
          	value := record.fact(request.name, field)
          	not value in kept
          }

          _lost contains "hostNetwork" if pool.host_network_annotation(request.new) != _stored_host_network

          default _stored_host_network := false

          _stored_host_network := record.fact(request.name, "hostNetwork")

          _listing := concat(", ", sort(_lost)) if {
          	count(_lost) <= 3
          } else := sprintf("%s and %d more fields", [concat(", ", array.slice(sort(_lost), 0, 2)), count(_lost) - 2])
        - |
          package lib.rule_pool_fields_fixed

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
        - |
          package lib.rule_pool_in_use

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
        - |
          package lib.rule_pool_occupied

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
        - |
          package lib.rule_pool_spec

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
        - |
          package lib.rule_pool_standards

          import data.lib.exemption
          import data.lib.finding
          import data.lib.node
          import data.lib.pattern
          import data.lib.pool
          import data.lib.record
          import data.lib.registration
          import data.lib.request

          violation contains found if {
          	input.review.kind.kind == "NodePool"
          	not request.is_delete
          	some found in (_breaches(request.new) - _breaches(request.old))
          	not exemption.applies
          }

          violation contains finding.new(
          	"NodePool %s has %s nodes, and the limit is %s. Raise maxNodes or exempt the pool, or move some nodes to another.",
          	[request.name, members, input.parameters.maxNodes],
          	{"cause": "too-many-nodes"},
          ) if {
          	input.review.kind.kind == "NodePool"
          	request.is_audit
          	members := record.field(request.name, "count")
          	members > input.parameters.maxNodes
          	not exemption.applies
          }

          violation contains finding.new(
          	"Node %s cannot join pool %s, which has reached its limit of %s nodes. Join another pool, or raise maxNodes.",
          	[request.name, node.pool, input.parameters.maxNodes],
          	{"cause": "pool-full"},
          ) if {
          	input.review.kind.kind == "Node"
          	node.pool != node.old_pool
          	request.is_write
          	record.field(node.pool, "count") + registration.ahead >= input.parameters.maxNodes
          	not registration.is_repeated
          	not exemption.applies_in(node.pool)
          }

          # A pattern that does not compile fits nothing, so it lets no breach pass.
          _breaches(subject) := union({_name_breaches(subject), _missing_labels(subject), _bad_labels(subject), _network_breaches(subject)})

          _name_breaches(subject) := {finding.new(
          	"NodePool %s has a name that does not fit %s. Choose one that does, or exempt the pool.",
          	[subject.metadata.name, wanted],
          	{"cause": "bad-name"},
          ) |
          	wanted := input.parameters.namePattern
          	not _fits(wanted, subject.metadata.name)
          }

          _missing_labels(subject) := {finding.new(
          	"NodePool %s lacks the label %s. Set it in metadata.labels.",
          	[subject.metadata.name, label.key],
          	{"cause": "missing-label", "key": label.key},
          ) |
          	some label in input.parameters.requiredLabels
          	not subject.metadata.labels[label.key]
          }

          _bad_labels(subject) := {finding.new(
          	`NodePool %s has the label %s="%s", which does not fit %s. Set a value that does.`,
          	[subject.metadata.name, label.key, value, wanted],
          	{"cause": "bad-label", "key": label.key},
          ) |
          	some label in input.parameters.requiredLabels
          	wanted := label.pattern
          	value := subject.metadata.labels[label.key]
          	not _fits(wanted, value)
          }

          _network_breaches(subject) := {finding.new(
          	"NodePool %s has hostNetwork, and is not among the constraint's hostNetworkPools. Add it there, or create the pool without.",
          	[subject.metadata.name],
          	{"cause": "host-network"},
          ) |
          	allowed := input.parameters.hostNetworkPools
          	pool.host_network(subject)
          	not subject.metadata.name in allowed
          }

          _fits(wanted, text) if {
          	pattern.is_valid(wanted)
          	pattern.fits(wanted, text)
          }
        - |
          package lib.rule_pool_type_label

          import data.lib.exemption
          import data.lib.finding
          import data.lib.keys
          import data.lib.pool
          import data.lib.request

          violation contains finding.new(
          	`NodePool %s is of type %s, but its label nodepool.openyurt.io/type says "%s". Set it to %s.`,
          	[request.name, pool.type_of(request.new), _label(request.new), _expected],
          	{"cause": "wrong-label", "label": _label(request.new), "expected": _expected},
          ) if {
          	not request.is_delete
          	not _label(request.new) in {null, _expected}
          	[_label(request.new), pool.type_of(request.new)] != [_label(request.old), pool.type_of(request.old)]
          	not exemption.applies
          }

          violation contains finding.new(
          	"NodePool %s has no type label, so selectors miss it. Label it nodepool.openyurt.io/type=%s.",
          	[request.name, _expected],
          	{"cause": "missing-label", "expected": _expected},
          ) if {
          	request.is_audit
          	object.get(request.new, ["metadata", "uid"], "") != ""
          	_label(request.new) == null
          	not exemption.applies
          }

          _expected := lower(pool.type_of(request.new))

          _label(subject) := object.get(subject, ["metadata", "labels", keys.pool_type], null)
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
          package compact

          import data.lib.rule_node_identity
          import data.lib.rule_node_own_attributes
          import data.lib.rule_node_pool_exists
          import data.lib.rule_node_pool_fixed
          import data.lib.rule_node_pool_required
          import data.lib.rule_node_pool_terminating
          import data.lib.rule_node_role
          import data.lib.rule_node_yurthub
          import data.lib.rule_pool_api_version
          import data.lib.rule_pool_fields_fixed
          import data.lib.rule_pool_in_use
          import data.lib.rule_pool_occupied
          import data.lib.rule_pool_spec
          import data.lib.rule_pool_standards
          import data.lib.rule_pool_type_label

          violation contains _named(found, "node-identity") if {
          	[input.review.kind.group, input.review.kind.kind] in {["", "Node"], ["certificates.k8s.io", "CertificateSigningRequest"]}
          	request := _input_of("node-identity")
          	some found in rule_node_identity.violation with input as request
          }

          violation contains _named(found, "node-own-attributes") if {
          	[input.review.kind.group, input.review.kind.kind] in {["", "Node"]}
          	request := _input_of("node-own-attributes")
          	some found in rule_node_own_attributes.violation with input as request
          }

          violation contains _named(found, "node-pool-exists") if {
          	[input.review.kind.group, input.review.kind.kind] in {["", "Node"]}
          	request := _input_of("node-pool-exists")
          	some found in rule_node_pool_exists.violation with input as request
          }

          violation contains _named(found, "node-pool-fixed") if {
          	[input.review.kind.group, input.review.kind.kind] in {["", "Node"]}
          	request := _input_of("node-pool-fixed")
          	some found in rule_node_pool_fixed.violation with input as request
          }

          violation contains _named(found, "node-pool-required") if {
          	[input.review.kind.group, input.review.kind.kind] in {["", "Node"]}
          	request := _input_of("node-pool-required")
          	some found in rule_node_pool_required.violation with input as request
          }

          violation contains _named(found, "node-pool-terminating") if {
          	[input.review.kind.group, input.review.kind.kind] in {["", "Node"]}
          	request := _input_of("node-pool-terminating")
          	some found in rule_node_pool_terminating.violation with input as request
          }

          violation contains _named(found, "node-role") if {
          	[input.review.kind.group, input.review.kind.kind] in {["", "Node"]}
          	request := _input_of("node-role")
          	some found in rule_node_role.violation with input as request
          }

          violation contains _named(found, "node-yurthub") if {
          	[input.review.kind.group, input.review.kind.kind] in {["", "Node"]}
          	request := _input_of("node-yurthub")
          	some found in rule_node_yurthub.violation with input as request
          }

          violation contains _named(found, "pool-api-version") if {
          	[input.review.kind.group, input.review.kind.kind] in {["apps.openyurt.io", "NodePool"]}
          	request := _input_of("pool-api-version")
          	some found in rule_pool_api_version.violation with input as request
          }

          violation contains _named(found, "pool-fields-fixed") if {
          	[input.review.kind.group, input.review.kind.kind] in {["apps.openyurt.io", "NodePool"]}
          	request := _input_of("pool-fields-fixed")
          	some found in rule_pool_fields_fixed.violation with input as request
          }

          violation contains _named(found, "pool-in-use") if {
          	[input.review.kind.group, input.review.kind.kind] in {["apps.openyurt.io", "NodePool"], ["apps.openyurt.io", "YurtAppSet"], ["iot.openyurt.io", "PlatformAdmin"], ["raven.openyurt.io", "Gateway"]}
          	request := _input_of("pool-in-use")
          	some found in rule_pool_in_use.violation with input as request
          }

          violation contains _named(found, "pool-occupied") if {
          	[input.review.kind.group, input.review.kind.kind] in {["apps.openyurt.io", "NodePool"]}
          	request := _input_of("pool-occupied")
          	some found in rule_pool_occupied.violation with input as request
          }

          violation contains _named(found, "pool-spec") if {
          	[input.review.kind.group, input.review.kind.kind] in {["apps.openyurt.io", "NodePool"]}
          	request := _input_of("pool-spec")
          	some found in rule_pool_spec.violation with input as request
          }

          violation contains _named(found, "pool-standards") if {
          	[input.review.kind.group, input.review.kind.kind] in {["", "Node"], ["apps.openyurt.io", "NodePool"]}
          	request := _input_of("pool-standards")
          	some found in rule_pool_standards.violation with input as request
          }

          violation contains _named(found, "pool-type-label") if {
          	[input.review.kind.group, input.review.kind.kind] in {["apps.openyurt.io", "NodePool"]}
          	request := _input_of("pool-type-label")
          	some found in rule_pool_type_label.violation with input as request
          }

          # The API server refuses such an id. gator does not, and it must not pass for a rule that found nothing.
          violation contains {"msg": sprintf("There is no rule %s. Correct that key of spec.parameters.rules.", [id])} if {
          	object.get(input.review, "operation", "") == ""
          	some id in object.keys(input.parameters.rules)
          	not id in {"node-identity", "node-own-attributes", "node-pool-exists", "node-pool-fixed", "node-pool-required", "node-pool-terminating", "node-role", "node-yurthub", "pool-api-version", "pool-fields-fixed", "pool-in-use", "pool-occupied", "pool-spec", "pool-standards", "pool-type-label"}
          }

          _input_of(id) := {"rule": id, "review": input.review, "parameters": object.union(_shared, entry)} if {
          	entry := input.parameters.rules[id]
          	not entry.lifted
          }

          _shared := object.remove(input.parameters, {"rules"})

          _named(found, id) := object.union(found, {"details": {"rule": id}})
        version: v1
    target: admission.k8s.gatekeeper.sh
