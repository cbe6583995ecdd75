# Generated from rego/node-identity by `make generate`. Do not edit.
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  annotations:
    description: A kubelet chooses its own pool by the label that it registers with, and then gets that pool's workloads and their Secrets. This rule ties each name to one pool, and each bootstrap token to the names of its pool.
    metadata.gatekeeper.sh/requires-sync-data: '[[{"groups":["yurtgate.io"],"versions":["v1alpha1"],"kinds":["NodePoolMembership"]}]]'
    metadata.gatekeeper.sh/title: A node joins only the pool that its name belongs to
    metadata.gatekeeper.sh/version: 0.3.0
    yurtgate.io/causes: '[{"ids":["joins-wrong-pool","joins-without-a-pools-name"],"wayOut":"Join the pool that the node''s name belongs to, or give the host a name of the pool that it is meant for. A new name takes a reset, so for a control-plane node add its name to the constraint''s `names` instead."},{"ids":["in-wrong-pool","without-a-pools-name"],"wayOut":"If the node is where it should be, add its name to the constraint''s `names`, or exempt it. If not, it has had that pool''s Secrets: find out whose host it is before you move it."},{"ids":["asks-for-another-node"],"wayOut":"Join the host with a bootstrap token. If the request was not yours, that node''s credentials are being misused."},{"ids":["token-of-another-pool","token-for-no-pools-name"],"wayOut":"Use a token in the group of the pool that the name belongs to. `kubeadm token create --groups` makes one."},{"ids":["unreadable-request"],"wayOut":"Send a plain PKCS#10 request in PEM."},{"ids":["bad-names"],"wayOut":"Correct the constraint''s `names`. Until then no node joins a pool."}]'
    yurtgate.io/rule: node-identity
    yurtgate.io/severity: high
    yurtgate.io/way-out: Join the pool that the node's name belongs to, or give the host a name of the pool that it is meant for.
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: yurtgatenodeidentity
spec:
  crd:
    spec:
      names:
        kind: YurtgateNodeIdentity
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
            poolLabel:
              description: The label that names a node's pool, if OpenYurt was built with another than `apps.openyurt.io/nodepool`.
              minLength: 1
              type: string
          required:
          - names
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
          package rules.node_identity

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
        version: v1
    target: admission.k8s.gatekeeper.sh
