# Generated from rego/immutable-fields by `make generate`. Do not edit.
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  annotations:
    description: 'Many APIs have fields that a controller reads once. A later edit
      is stored, and then ignored or half applied. This template refuses it on any
      kind and any cluster version, also where the edit adds or removes the field
      or its parent. Messages leave the values out, since they may be secret. There
      is no default constraint: write one, or generate it from markers with [`yurtgate
      immutable generate`](../immutable.md).'
    metadata.gatekeeper.sh/title: Chosen fields of any kind never change
    metadata.gatekeeper.sh/version: 0.2.0
    yurtgate.io/admission-only: "true"
    yurtgate.io/causes: '[{"ids":["field-changed"],"wayOut":"Keep the stored value,
      or create a new object with the new one."},{"ids":["no-fields"],"wayOut":"List
      at least one field in the constraint''s `spec.parameters.fields`."}]'
    yurtgate.io/severity: high
    yurtgate.io/way-out: Keep the stored value, or create a new object with the new
      one.
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: yurtgateimmutablefields
spec:
  crd:
    spec:
      names:
        kind: YurtgateImmutableFields
      validation:
        openAPIV3Schema:
          properties:
            clusterAPIDryRun:
              description: Admit a dry run that is annotated `topology.cluster.x-k8s.io/dry-run`.
              type: boolean
            edgeLabel:
              description: The label that marks an edge worker, if OpenYurt was built
                with another than `openyurt.io/is-edge-worker`.
              minLength: 1
              type: string
            exemptions:
              description: Exceptions to the rule. An entry applies when all its selectors
                match, until it expires.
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
                  user:
                    minLength: 1
                    type: string
                required:
                - reason
                type: object
              type: array
            fields:
              description: The fields to guard.
              items:
                properties:
                  compare:
                    description: '`exact` (the default), `set` (order and repeats
                      do not count), or `quantity` (1Ti is 1024Gi; exact where a side
                      is no quantity).'
                    enum:
                    - exact
                    - set
                    - quantity
                    type: string
                  default:
                    description: An absent field counts as this value.
                    x-kubernetes-preserve-unknown-fields: true
                  emptyIsAbsent:
                    description: An empty string, list or object, and an object of
                      only zero values, count as absent.
                    type: boolean
                  mode:
                    description: '`fixed` (the default): adding or removing the field
                      is a change too. `setOnce`: fixed once it has a value. `appendOnly`:
                      the old list is a prefix of the new, or with `compare: set`
                      a subset.'
                    enum:
                    - fixed
                    - setOnce
                    - appendOnly
                    type: string
                  path:
                    description: Keys joined by dots, with `["a.b/c"]` for odd keys.
                      `[key=*]` pairs the items that both lists have, at most four
                      times in a path.
                    pattern: ^([\w-]+|\["[^"\\]+"\])(\.[\w-]+|\.?\["[^"\\]+"\])*(\[[\w-]+=\*\](\.[\w-]+|\.?\["[^"\\]+"\])+){0,3}(\[[\w-]+=\*\](\.[\w-]+|\.?\["[^"\\]+"\])*)?$
                    type: string
                required:
                - path
                type: object
              minItems: 1
              type: array
            poolLabel:
              description: The label that names a node's pool, if OpenYurt was built
                with another than `apps.openyurt.io/nodepool`.
              minLength: 1
              type: string
          required:
          - fields
          type: object
  targets:
  - code:
    - engine: Rego
      source:
        libs:
        - "package lib.comparison\n\nimport data.lib.quantity\n\n# options: mode,
          compare, default and emptyIsAbsent, as immutable-fields documents them.\npermits(options,
          old, new) if _permits(\n\tobject.get(options, \"mode\", \"fixed\"),\n\tobject.get(options,
          \"compare\", \"exact\"),\n\t_effective(options, old),\n\t_effective(options,
          new),\n)\n\n_effective(options, value) := object.get(options, \"default\",
          null) if {\n\t_is_absent(options, value)\n} else := value\n\n_is_absent(_,
          null)\n\n_is_absent(options, value) if {\n\toptions.emptyIsAbsent == true\n\t_is_empty(value)\n}\n\n_is_empty(value)
          if value in {\"\", []}\n\n_is_empty(value) if {\n\tis_object(value)\n\tleaves
          := {leaf | walk(value, [_, leaf]); not is_object(leaf)}\n\tcount(leaves
          - {\"\", 0, false, null, []}) == 0\n}\n\n_permits(_, compare, old, new)
          if _same(compare, old, new)\n\n_permits(\"setOnce\", _, null, _)\n\n_permits(\"appendOnly\",
          compare, old, new) if _extends(compare, _list(old), _list(new))\n\n_list(null)
          := []\n\n_list(value) := value if is_array(value)\n\n_extends(\"set\", old,
          new) if count(_set(old) - _set(new)) == 0\n\n_extends(compare, old, new)
          if {\n\tevery index, item in old {\n\t\t_same(compare, item, new[index])\n\t}\n}\n\n_same(_,
          old, new) if old == new\n\n_same(\"set\", old, new) if _set(old) == _set(new)\n\n_same(\"quantity\",
          old, new) if quantity.canonical(old) == quantity.canonical(new)\n\n_set(list)
          := {item | some item in list} if is_array(list)\n"
        - "package lib.exemption\n\nimport data.lib.node\nimport data.lib.request\n\n#
          A node answers to the pool that it is in, not to the one it is headed for.\napplies
          if applies_in(_own_pool)\n\napplies_in(pool) if {\n\tsome entry in input.parameters.exemptions\n\ttrim_space(entry.reason)
          != \"\"\n\tselectors := object.filter(entry, {\"pool\", \"node\", \"user\",
          \"group\"})\n\tcount(selectors) > 0\n\tevery selector, value in selectors
          {\n\t\tvalue != \"\"\n\t\t_selects(selector, value, pool)\n\t}\n\t_in_force(entry)\n}\n\n_own_pool
          := request.name if {\n\tinput.review.kind.kind == \"NodePool\"\n} else :=
          \"\" if {\n\tinput.review.kind.kind != \"Node\"\n} else := node.old_pool
          if {\n\tnode.old_pool != \"\"\n} else := node.release_mark(request.old)
          if {\n\tnode.release_mark(request.old) != \"\"\n} else := node.pool\n\n_selects(\"pool\",
          value, pool) if value == pool\n\n_selects(\"node\", value, _) if {\n\tinput.review.kind.kind
          == \"Node\"\n\tvalue == request.name\n}\n\n_selects(\"user\", value, _)
          if value == input.review.userInfo.username\n\n_selects(\"group\", value,
          _) if value in input.review.userInfo.groups\n\n_in_force(entry) if not \"expires\"
          in object.keys(entry)\n\n_in_force(entry) if time.now_ns() < time.parse_rfc3339_ns(upper(entry.expires))\n\n#
          Nanoseconds since 1970 overflow in 2262, and people write 9999 for \"never\".\n_in_force(entry)
          if to_number(substring(entry.expires, 0, 4)) >= 2262\n"
        - "package lib.fieldpath\n\n_token := `\\[\"([^\"\\\\]+)\"\\]|\\[([\\w-]+)=\\*\\]|([\\w-]+)`\n\n#
          The places that a path names, each as {at, old, new}, with null for an absent
          value.\n# Rego has no recursion, hence the limit of four keyed lists.\npairs(path,
          old, new) := _follow(fourth, legs, 4) if {\n\tlegs := _legs(path)\n\tfirst
          := _follow([{\"at\": \"\", \"old\": old, \"new\": new}], legs, 0)\n\tsecond
          := _follow(first, legs, 1)\n\tthird := _follow(second, legs, 2)\n\tfourth
          := _follow(third, legs, 3)\n}\n\n# A leg is a run of keys, and the key (\"\"
          for none) that pairs the items of the list at its end.\n_legs(path) := legs
          if {\n\ttokens := regex.find_all_string_submatch_n(_token, path, -1)\n\tcuts
          := array.concat([(index + 1) | some index, token in tokens; token[2] !=
          \"\"], [count(tokens)])\n\tlegs := [_leg(array.slice(tokens, array.concat([0],
          cuts)[index], end)) | some index, end in cuts]\n}\n\n_leg(tokens) := {\n\t\"keys\":
          [concat(\"\", [token[1], token[3]]) | some token in tokens; token[2] ==
          \"\"],\n\t\"by\": concat(\"\", [token[2] | some token in tokens]),\n\t\"text\":
          concat(\"\", [_spell(token) | some token in tokens; token[2] == \"\"]),\n}\n\n_spell(token)
          := concat(\"\", [\".\", token[3]]) if {\n\ttoken[3] != \"\"\n} else := token[0]\n\n_follow(places,
          legs, index) := [pair |\n\tsome place in places\n\tsome pair in _split(leg.by,
          {\n\t\t\"at\": trim_prefix(concat(\"\", [place.at, leg.text]), \".\"),\n\t\t\"old\":
          _get(place.old, leg.keys),\n\t\t\"new\": _get(place.new, leg.keys),\n\t})\n]
          if {\n\tleg := legs[index]\n} else := places\n\n_get(value, []) := value\n\n_get(value,
          keys) := object.get({\"root\": value}, array.concat([\"root\"], keys), null)
          if count(keys) > 0\n\n_split(\"\", place) := [place]\n\n# Items that share
          a key are paired in their order.\n_split(by, place) := places if {\n\tby
          != \"\"\n\tnews := _grouped(place.new, by)\n\tplaces := [{\"at\": sprintf(\"%s[%s=%v]\",
          [place.at, by, id]), \"old\": old, \"new\": news[id][index]} |\n\t\tsome
          id, olds in _grouped(place.old, by)\n\t\tsome index, old in olds\n\t]\n}\n\n_grouped(list,
          by) := {id: [item | some item in list; item[by] == id] |\n\tis_array(list)\n\tsome
          keyed in list\n\tid := keyed[by]\n\tid != null\n}\n"
        - "package lib.finding\n\n# Gatekeeper's audit cuts a message here, and the
          way out comes last.\n_limit := 256\n\n# details.cause is a stable id. details.key
          tells apart an object's findings of one cause.\nnew(format, args, details)
          := {\"msg\": _defuse(_fit(format, [_text(arg) | some arg in args])), \"details\":
          details}\n\n# Long values give way, so that the sentence stays whole.\n_fit(format,
          args) := sprintf(format, args) if {\n\tbytes(sprintf(format, args)) <= _limit\n}
          else := [message |\n\tsome width in [63, 48, 36, 28, 20, 14, 8, 4]\n\tmessage
          := sprintf(format, [_clip(arg, width) | some arg in args])\n\tbytes(message)
          <= _limit\n][0]\n\n# Names in a fleet differ at either end, so the middle
          goes.\n_clip(text, width) := concat(\"~\", [substring(text, 0, half), substring(text,
          count(text) - half, -1)]) if {\n\tcount(text) > width\n\thalf := floor((width
          - 1) / 2)\n} else := text\n\nbytes(text) := count(hex.encode(text)) / 2\n\n_text(value)
          := regex.replace(value, `[[:cntrl:]]`, \"?\") if {\n\tis_string(value)\n}
          else := json.marshal(value)\n\n# On these words, even in a quoted value,
          Flux's force deletes and recreates the object.\n_defuse(message) := replace(replace(message,
          \"is immutable\", \"is-immutable\"), \"immutable field\", \"immutable-field\")\n"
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
        - "package lib.node\n\nimport data.lib.keys\nimport data.lib.request\n\ndefault
          pool_label(_) := \"\"\n\npool_label(node) := node.metadata.labels[keys.pool]\n\ndefault
          desired_label(_) := \"\"\n\ndesired_label(node) := node.metadata.labels[keys.desired_pool]\n\ndefault
          release_mark(_) := \"\"\n\nrelease_mark(node) := node.metadata.annotations[keys.released_from]\n\npool_of(node)
          := label if {\n\tlabel := pool_label(node)\n\tlabel != \"\"\n} else := desired_label(node)\n\npool
          := pool_of(request.new)\n\nold_pool := pool_of(request.old)\n\nconversion(node)
          := [condition |\n\tsome condition in node.status.conditions\n\tcondition.type
          == \"YurtNodeConversionFailed\"\n][0]\n\nis_converting(node) if conversion(node).reason
          == \"Converting\"\n\nis_control_plane if {\n\tsome role in [\"control-plane\",
          \"master\"]\n\tconcat(\"/\", [\"node-role.kubernetes.io\", role]) in _marks\n}\n\n_marks
          contains key if some key, _ in request.new.metadata.labels\n\n_marks contains
          taint.key if some taint in request.new.spec.taints\n\n# A reset destroys
          a control-plane node's etcd member, so no message may advise one, nor deleting
          its Node.\nreset_advice(_) := \"It is a control-plane node: never delete
          or reset it. Leave it as it is, or exempt it.\" if {\n\tis_control_plane\n}\n\nreset_advice(usual)
          := usual if not is_control_plane\n"
        - "package lib.quantity\n\n_decimal := {\"n\": -9, \"u\": -6, \"m\": -3, \"\":
          0, \"k\": 3, \"M\": 6, \"G\": 9, \"T\": 12, \"P\": 15, \"E\": 18}\n\n_binary
          := {\"Ki\": 10, \"Mi\": 20, \"Gi\": 30, \"Ti\": 40, \"Pi\": 50, \"Ei\":
          60}\n\n_max_int64 := \"9223372036854775807\"\n\n# One value for all spellings
          of an amount; undefined for what is no quantity.\ncanonical(value) := _signed(sign,
          _round_up(_amount(concat(\"\", [whole, fraction]), 0 - count(fraction),
          suffix))) if {\n\t[[_, sign, whole, fraction, suffix]] := regex.find_all_string_submatch_n(\n\t\t`^([+-]?)([0-9]*)(?:\\.([0-9]*))?([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,9})?$`,\n\t\t_spelling(value),
          1,\n\t)\n\tcount(whole) + count(fraction) > 0\n}\n\n_spelling(value) :=
          value if is_string(value)\n\n_spelling(value) := json.marshal(value) if
          is_number(value)\n\n_signed(sign, amount) := 0 if {\n\tamount.digits ==
          \"\"\n} else := [sign == \"-\", amount.digits, amount.exponent]\n\n_amount(digits,
          exponent, suffix) := _normal(digits, exponent + _decimal[suffix])\n\n_amount(digits,
          exponent, suffix) := _normal(digits, exponent + _integer(substring(suffix,
          1, -1))) if {\n\tregex.match(`^[eE][+-]?[0-9]`, suffix)\n}\n\n# Rego reads
          at most 19 digits exactly; a longer binary quantity is compared as text.\n_amount(digits,
          exponent, suffix) := _capped(_normal(shifted, short.exponent)) if {\n\tshort
          := _normal(digits, exponent)\n\tcount(short.digits) <= 19\n\tshifted :=
          sprintf(\"%d\", [bits.lsh(_integer(short.digits), _binary[suffix])])\n}\n\n_integer(text)
          := 0 - _unsigned(substring(text, 1, -1)) if {\n\tstartswith(text, \"-\")\n}
          else := _unsigned(trim_prefix(text, \"+\"))\n\n_unsigned(digits) := 0 if
          {\n\ttrim_left(digits, \"0\") == \"\"\n} else := to_number(trim_left(digits,
          \"0\"))\n\n# The amount is digits times ten to the exponent, with no zero
          at either end of digits.\n_normal(digits, exponent) := {\n\t\"digits\":
          trim(digits, \"0\"),\n\t\"exponent\": (exponent + count(digits)) - count(trim_right(digits,
          \"0\")),\n}\n\n# Kubernetes caps binary quantities at the largest int64.\n_capped(amount)
          := _normal(_max_int64, 0) if {\n\tamount.digits != \"\"\n\t[count(amount.digits)
          + amount.exponent, amount.digits] > [count(_max_int64), _max_int64]\n} else
          := amount\n\n# Kubernetes keeps nine decimal places, and rounds the rest
          away from zero.\n_round_up(amount) := _increment(substring(amount.digits,
          0, max([0, (count(amount.digits) + amount.exponent) + 9]))) if {\n\tamount.digits
          != \"\"\n\tamount.exponent < -9\n} else := amount\n\n_increment(nanos) :=
          _normal(concat(\"\", [substring(head, 0, last), digit]), (count(padded)
          - count(head)) - 9) if {\n\tpadded := concat(\"\", [\"0\", nanos])\n\thead
          := trim_right(padded, \"9\")\n\tlast := count(head) - 1\n\tdigit := format_int(to_number(substring(head,
          last, 1)) + 1, 10)\n}\n"
        - "package lib.request\n\n# Gatekeeper's audit, and gator on a plain object,
          review with no operation.\nis_audit if object.get(input.review, \"operation\",
          \"\") == \"\"\n\nis_create if input.review.operation == \"CREATE\"\n\nis_update
          if input.review.operation == \"UPDATE\"\n\nis_delete if input.review.operation
          == \"DELETE\"\n\nis_write if input.review.operation in {\"CREATE\", \"UPDATE\"}\n\n#
          On a DELETE this is the stored object. Gatekeeper copies that into review.object,
          but its CEL\n# driver empties the field again, in the review that both drivers
          share, if a CEL constraint matches too.\nnew := input.review.oldObject if
          {\n\tis_delete\n} else := input.review.object\n\n# Empty unless this is
          an update, so that a create or an audit finds everything new.\ndefault old
          := {}\n\nold := input.review.oldObject if {\n\tis_update\n\tis_object(input.review.oldObject)\n}\n\n#
          Not the request's own name, which deletecollection leaves empty.\nname :=
          object.get(new, [\"metadata\", \"name\"], \"\")\n\nby_kubelet if startswith(input.review.userInfo.username,
          \"system:node:\")\n\nby_kubelet if \"system:nodes\" in input.review.userInfo.groups\n\nby_controller
          if input.review.userInfo.username == \"system:serviceaccount:yurtgate-system:yurtgate-sync\"\n"
        rego: "package rules.immutable_fields\n\nimport data.lib.comparison\nimport
          data.lib.exemption\nimport data.lib.fieldpath\nimport data.lib.finding\nimport
          data.lib.request\n\nviolation contains finding.new(\n\tconcat(\" \", [\"%s
          %s: %s\", _messages[_mode(field)]]),\n\t[input.review.kind.kind, request.name,
          place.at],\n\t{\"cause\": \"field-changed\", \"key\": place.at, \"mode\":
          _mode(field)},\n) if {\n\trequest.is_update\n\tnot _is_topology_dry_run\n\tsome
          field in input.parameters.fields\n\tsome place in fieldpath.pairs(field.path,
          request.old, request.new)\n\tnot comparison.permits(field, place.old, place.new)\n\tnot
          exemption.applies\n}\n\n# The schema cannot require spec.parameters itself,
          and a constraint that guards nothing must not look enforced.\nviolation
          contains finding.new(\n\t\"%s %s is matched by a constraint that lists no
          fields. Give the constraint spec.parameters.fields, or delete it.\",\n\t[input.review.kind.kind,
          request.name],\n\t{\"cause\": \"no-fields\"},\n) if {\n\tcount(object.get(input,
          [\"parameters\", \"fields\"], [])) == 0\n\tnot request.is_delete\n}\n\n_mode(field)
          := object.get(field, \"mode\", \"fixed\")\n\n_messages := {\n\t\"fixed\":
          \"cannot be changed, added or removed. Keep it as stored, or create a new
          object.\",\n\t\"setOnce\": \"is already set and cannot change. Keep it as
          stored, or create a new object.\",\n\t\"appendOnly\": \"can only be added
          to. Keep the items that it has, or create a new object.\",\n}\n\n_is_topology_dry_run
          if {\n\tinput.parameters.clusterAPIDryRun == true\n\tinput.review.dryRun
          == true\n\t\"topology.cluster.x-k8s.io/dry-run\" in object.keys(request.new.metadata.annotations)\n}\n"
        version: v1
    target: admission.k8s.gatekeeper.sh
