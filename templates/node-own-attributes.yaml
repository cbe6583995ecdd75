# Generated from rego/node-own-attributes by `make generate`. Do not edit.
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  annotations:
    description: 'OpenYurt copies a pool''s labels, annotations and taints over whatever a node has under the same keys, and deletes them when the pool drops them. The controller saves the node''s values in `yurtgate.io/own-attributes` and gives them back. This rule is the interlock: it holds OpenYurt''s write until the value is on record, and OpenYurt retries. Meanwhile that pool''s status and the propagation to its other nodes wait, so turn the rule and the controller''s job on and off together. The constraint''s file says `dryrun` for that reason. The overlay `deny` makes it `deny`, and so does the command line with its embedded copy. A file that you pass with `--policy` counts as it is written, so pass `deploy/overlays/deny` and not `constraints/` to judge as a deny install does.'
    metadata.gatekeeper.sh/requires-sync-data: '[[{"groups":["yurtgate.io"],"versions":["v1alpha1"],"kinds":["NodePoolMembership"]}]]'
    metadata.gatekeeper.sh/title: A node keeps its own labels, annotations and taints
    metadata.gatekeeper.sh/version: 0.3.0
    yurtgate.io/causes: '[{"ids":["not-recorded"],"wayOut":"Wait, since OpenYurt tries again once the value is on record. If this lasts, run `yurtgate doctor`."},{"ids":["written-by-kubelet","record-changed","claims-removed","claims-garbled","claim-dropped"],"wayOut":"Leave the annotation as it is. OpenYurt and yurtgate-sync keep it."},{"ids":["no-room"],"wayOut":"Save a copy of the large annotation that the message names and then shorten it, or drop the key from the pool. A pool''s own annotations count twice on a node, so shortening those helps too."},{"ids":["left-behind"],"wayOut":"Check that no workload relies on the keys in `details.attributes`. Then remove them from the node, and after them the annotation `nodepool.openyurt.io/previous-attributes`."},{"ids":["unreadable"],"wayOut":"Save the annotation''s text, since it may hold the only copy of the node''s own values. Then rewrite it as a JSON object of labels, annotations and taints."}]'
    yurtgate.io/needs: '{"jobToDeny":"own-attributes","unguardedJob":"a kubelet can forge its record"}'
    yurtgate.io/rule: node-own-attributes
    yurtgate.io/severity: high
    yurtgate.io/way-out: Leave the bookkeeping annotations to OpenYurt and yurtgate-sync, and make sure that the latter runs (`yurtgate doctor`).
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: yurtgatenodeownattributes
spec:
  crd:
    spec:
      names:
        kind: YurtgateNodeOwnAttributes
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
          package rules.node_own_attributes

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
        version: v1
    target: admission.k8s.gatekeeper.sh
