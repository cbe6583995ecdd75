# Generated from rego/pool-fields-fixed by `make generate`. Do not edit.
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  annotations:
    description: A pool's nodes were set up for its `type`, `hostNetwork` and `interConnectivity`,
      and nothing sets them up again. Spelling out a default (Edge, false) is no change.
      Older API versions carry `hostNetwork` in the annotation `nodepool.openyurt.io/hostnetwork`,
      so applying an unchanged manifest again passes in any version. While a pool
      has no record the release is unknown, so a v1beta1 write may then change neither
      the annotation nor the field.
    metadata.gatekeeper.sh/requires-sync-data: '[[{"groups":["yurtgate.io"],"versions":["v1alpha1"],"kinds":["NodePoolMembership"]}]]'
    metadata.gatekeeper.sh/title: A pool keeps its type and its network model
    metadata.gatekeeper.sh/version: 0.2.0
    yurtgate.io/admission-only: "true"
    yurtgate.io/causes: '[{"ids":["field-changed"],"wayOut":"Keep the value. To change
      it, create a new pool and move the nodes there."}]'
    yurtgate.io/severity: high
    yurtgate.io/way-out: Keep the value. To change it, create a new pool and move
      the nodes there.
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
            poolLabel:
              description: The label that names a node's pool, if OpenYurt was built
                with another than `apps.openyurt.io/nodepool`.
              minLength: 1
              type: string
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
        - "package lib.pool\n\nimport data.lib.keys\n\nversion(pool) := trim_prefix(pool.apiVersion,
          \"apps.openyurt.io/\")\n\ntype_of(pool) := pool.spec.type if {\n\tnot pool.spec.type
          in {\"\", null}\n} else := \"Edge\"\n\ndefault host_network_annotation(_)
          := false\n\nhost_network_annotation(pool) if lower(pool.metadata.annotations[keys.host_network])
          == \"true\"\n\ndefault host_network_field(_) := false\n\nhost_network_field(pool)
          if pool.spec.hostNetwork == true\n\n# v1alpha1 has only the annotation.
          v1beta1 has the field up to OpenYurt 1.6 and the annotation from 1.7.\ndefault
          host_network(_) := false\n\nhost_network(pool) if {\n\tversion(pool) !=
          \"v1alpha1\"\n\thost_network_field(pool)\n}\n\nhost_network(pool) if {\n\tversion(pool)
          in {\"v1alpha1\", \"v1beta1\"}\n\thost_network_annotation(pool)\n}\n"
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
        - "package lib.record\n\nexists(pool) if data.inventory.cluster[\"yurtgate.io/v1alpha1\"].NodePoolMembership[pool].spec.format
          == 1\n\nfield(pool, name) := value if {\n\texists(pool)\n\tvalue := data.inventory.cluster[\"yurtgate.io/v1alpha1\"].NodePoolMembership[pool].spec[name]\n}\n\nfact(pool,
          name) := value if {\n\texists(pool)\n\tvalue := data.inventory.cluster[\"yurtgate.io/v1alpha1\"].NodePoolMembership[pool].spec.pool[name]\n}\n\n#
          Undefined where the entry is that of an earlier Node of the same name.\nmember(pool,
          node) := entry if {\n\texists(pool)\n\tentry := data.inventory.cluster[\"yurtgate.io/v1alpha1\"].NodePoolMembership[pool].spec.members[node.metadata.name]\n\tnot
          _uids_differ(entry, node.metadata)\n}\n\n# By name alone: a kubelet that
          registers again sends a Node with a new UID.\nlists(pool, name) if {\n\texists(pool)\n\tsome
          list in [\"members\", \"departed\"]\n\tdata.inventory.cluster[\"yurtgate.io/v1alpha1\"].NodePoolMembership[pool].spec[list][name]\n}\n\n#
          This reads every record, so ask it last.\nany_lists(name) if {\n\tsome pool
          in object.keys(data.inventory.cluster[\"yurtgate.io/v1alpha1\"].NodePoolMembership)\n\tlists(pool,
          name)\n}\n\nis_for_another(pool) if _uids_differ({\"uid\": fact(pool.metadata.name,
          \"uid\")}, pool.metadata)\n\n# Manifests and fixtures often have no UID.\n_uids_differ(a,
          b) if {\n\ta.uid != b.uid\n\tnot \"\" in {a.uid, b.uid}\n}\n"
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
        rego: "package rules.pool_fields_fixed\n\nimport data.lib.comparison\nimport
          data.lib.exemption\nimport data.lib.finding\nimport data.lib.pool\nimport
          data.lib.record\nimport data.lib.request\n\nviolation contains finding.new(\n\t\"NodePool
          %s cannot change %s from %s to %s. Keep it, or create a new pool and move
          the nodes there.\",\n\t[request.name, field, old, new],\n\t{\"cause\": \"field-changed\",
          \"key\": field, \"from\": old, \"to\": new},\n) if {\n\trequest.is_update\n\tsome
          field, old in _fields(request.old)\n\tnew := _fields(request.new)[field]\n\tnot
          comparison.permits({\"mode\": \"fixed\"}, old, new)\n\tnot exemption.applies\n}\n\n_fields(subject)
          := {\n\t\"type\": pool.type_of(subject),\n\t\"hostNetwork\": _host_network(subject),\n\t\"interConnectivity\":
          object.get(subject, [\"spec\", \"interConnectivity\"], false) == true,\n}\n\n#
          What v1beta1 means depends on the release. OpenYurt 1.7, which stores v1beta2,
          drops its field, so a manifest\n# that sets the field of a pool without
          hostNetwork changes nothing. Up to 1.6 the field is the truth, but\n# adding
          the annotation counts too, since that is what an upgrade will read. With
          no record either counts.\n_host_network(subject) := pool.host_network_annotation(subject)
          if {\n\tpool.version(subject) == \"v1beta1\"\n\trecord.fact(request.name,
          \"storedVersion\") == \"v1beta2\"\n\tnot pool.host_network(request.old)\n}
          else := pool.host_network_field(subject) if {\n\tpool.version(subject) ==
          \"v1beta1\"\n\trecord.fact(request.name, \"storedVersion\") == \"v1beta1\"\n\tpool.host_network(request.old)\n}
          else := pool.host_network_field(subject) if {\n\tpool.version(subject) ==
          \"v1beta1\"\n\tnot record.exists(request.name)\n\tpool.host_network_field(request.old)
          != pool.host_network_field(request.new)\n} else := pool.host_network(subject)\n"
        version: v1
    target: admission.k8s.gatekeeper.sh
