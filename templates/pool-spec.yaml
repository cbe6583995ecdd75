# Generated from rego/pool-spec by `make generate`. Do not edit.
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  annotations:
    description: OpenYurt copies `spec.labels`, `spec.annotations` and `spec.taints`
      onto a pool's nodes unchecked. One bad key makes the API server refuse that
      update, which stops the propagation and the pool's status for all its nodes.
      A reserved key would move or mislabel them. Reserved are the pool label, `apps.openyurt.io/desired-nodepool`,
      `openyurt.io/is-edge-worker`, `nodepool.openyurt.io/hostnetwork`, `nodepool.openyurt.io/previous-attributes`,
      `kubernetes.io/hostname` and `yurtgate.io/*`.
    metadata.gatekeeper.sh/title: A pool's spec is valid
    metadata.gatekeeper.sh/version: 0.2.0
    yurtgate.io/causes: '[{"ids":["bad-shape","bad-key","bad-value","not-a-string","annotations-too-large","bad-effect","duplicate-taint"],"wayOut":"Correct
      it in the pool''s manifest. The pool''s attributes then reach its nodes, and
      `yurtgate check --before OLD --after NEW --live` shows what that changes."},{"ids":["bad-name","bad-type","cloud-host-network"],"wayOut":"This
      cannot be changed in a pool. Create a new pool, and move any nodes there."},{"ids":["bad-strategy"],"wayOut":"Set
      the strategy to `random` or `mark`."},{"ids":["reserved-key"],"wayOut":"Do not
      add the key. If the pool has it already, dropping it makes OpenYurt delete it
      from the nodes that took it, which `yurtgate check --before OLD --after NEW
      --live` lists. If there are none, just drop it. For `kubernetes.io/hostname`,
      work out each node''s right value, drop the key, wait until the pool''s value
      has gone, and label the nodes that lack theirs. For the pool label, first label
      the nodes `apps.openyurt.io/desired-nodepool=POOL`, from which OpenYurt puts
      it back, and remove that label once their `previous-attributes` no longer lists
      the key. Nodes cannot lose the edge worker or the hostnetwork label this way,
      so keep those keys and exempt the pool."}]'
    yurtgate.io/severity: medium
    yurtgate.io/way-out: Correct the field that the message names, and see with `yurtgate
      check --before OLD --after NEW --live` what that does to the pool's nodes.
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
        - "package lib.syntax\n\nis_key(key) if {\n\t[name] := split(key, \"/\")\n\t_is_name(name)\n}\n\nis_key(key)
          if {\n\t[prefix, name] := split(key, \"/\")\n\tcount(prefix) <= 253\n\tregex.match(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`,
          prefix)\n\t_is_name(name)\n}\n\nis_annotation_key(key) if is_key(lower(key))\n\nis_label_value(\"\")\n\nis_label_value(value)
          if _is_name(value)\n\n_is_name(name) if regex.match(`^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$`,
          name)\n"
        rego: "package rules.pool_spec\n\nimport data.lib.exemption\nimport data.lib.finding\nimport
          data.lib.keys\nimport data.lib.pool\nimport data.lib.request\nimport data.lib.syntax\n\nviolation
          contains finding.new(\n\tconcat(\" \", [\"NodePool %s:\", _messages[fault.cause]]),\n\tarray.concat([request.name],
          fault.args),\n\t{\"cause\": fault.cause, \"key\": fault.key},\n) if {\n\tnot
          request.is_delete\n\tsome fault in (_faults(request.new) - _faults(request.old))\n\tnot
          exemption.applies\n}\n\n_messages := {\n\t\"bad-name\": \"its name is no
          label value, so no node could join. Create a pool with a name of at most
          63 characters.\",\n\t\"bad-type\": `spec.type is \"%s\". Create the pool
          as Edge or Cloud.`,\n\t\"cloud-host-network\": \"a Cloud pool cannot have
          hostNetwork. Create the pool without it, or as Edge.\",\n\t\"bad-strategy\":
          `spec.leaderElectionStrategy is \"%s\". Use random or mark.`,\n\t\"bad-shape\":
          \"%s has the wrong shape. Write labels and annotations as mappings, and
          taints as a list of key, value and effect.\",\n\t\"bad-key\": `%s has the
          bad key \"%s\". Use [dns.prefix/]name, the name of at most 63 letters, digits
          and inner \"-_.\".`,\n\t\"bad-value\": `%s gives \"%s\" the bad value \"%s\".
          Use a string of at most 63 letters, digits and inner \"-_.\".`,\n\t\"not-a-string\":
          `%s gives \"%s\" a value that is no string. Quote it.`,\n\t\"reserved-key\":
          `%s has the reserved key \"%s\", which overwrites that of its nodes. Do
          not add it. Dropping it later deletes theirs, so see the rule page first.`,\n\t\"annotations-too-large\":
          \"spec.annotations is over the 256 KiB that a node can hold. Shorten it.\",\n\t\"bad-effect\":
          `spec.taints gives \"%s\" the effect \"%s\". Use NoSchedule, PreferNoSchedule
          or NoExecute.`,\n\t\"duplicate-taint\": `spec.taints has \"%s\" with effect
          %s more than once. Keep one.`,\n}\n\n_faults(subject) := union({\n\t_name_faults(subject),\n\t_type_faults(subject),\n\t_host_network_faults(subject),\n\t_strategy_faults(subject),\n\t_shape_faults(subject),\n\t_size_faults(subject),\n\t_effect_faults(subject),\n\t_duplicate_faults(subject),\n\t{fault
          | some entry in _entries(subject); fault := _entry_fault(entry)},\n})\n\n_fault(cause,
          key, args) := {\"cause\": cause, \"key\": key, \"args\": args}\n\n_name_faults(subject)
          := {_fault(\"bad-name\", \"metadata.name\", []) |\n\tname := subject.metadata.name\n\tnot
          syntax.is_label_value(name)\n}\n\n_type_faults(subject) := {_fault(\"bad-type\",
          \"spec.type\", [type]) |\n\ttype := pool.type_of(subject)\n\tnot type in
          {\"Edge\", \"Cloud\"}\n}\n\n_host_network_faults(subject) := {_fault(\"cloud-host-network\",
          \"spec.hostNetwork\", []) |\n\tpool.type_of(subject) == \"Cloud\"\n\tpool.host_network(subject)\n}\n\n_strategy_faults(subject)
          := {_fault(\"bad-strategy\", \"spec.leaderElectionStrategy\", [strategy])
          |\n\tstrategy := subject.spec.leaderElectionStrategy\n\tnot strategy in
          {\"random\", \"mark\", \"\", null}\n}\n\n# The CRD refuses these too, but
          a pull request should not be green until then.\n_shape_faults(subject) :=
          {_fault(\"bad-shape\", path, [path]) |\n\tsome field in [\"labels\", \"annotations\",
          \"taints\"]\n\tvalue := subject.spec[field]\n\tnot _has_shape(field, value)\n\tpath
          := concat(\".\", [\"spec\", field])\n}\n\n_has_shape(_, null)\n\n_has_shape(field,
          value) if {\n\tfield != \"taints\"\n\tis_object(value)\n}\n\n_has_shape(\"taints\",
          value) if {\n\tis_array(value)\n\tevery taint in value {\n\t\tis_object(taint)\n\t}\n}\n\n_size_faults(subject)
          := {_fault(\"annotations-too-large\", \"spec.annotations\", []) |\n\thex_digits
          := sum([count(hex.encode(concat(\"\", [key, value]))) | some key, value
          in subject.spec.annotations])\n\thex_digits / 2 > 256 * 1024\n}\n\n_effect_faults(subject)
          := {_fault(\"bad-effect\", sprintf(\"%v:%v\", id), id) |\n\tsome taint in
          subject.spec.taints\n\tid := _taint_id(taint)\n\tnot id[1] in {\"NoSchedule\",
          \"PreferNoSchedule\", \"NoExecute\"}\n}\n\n_duplicate_faults(subject) :=
          {_fault(\"duplicate-taint\", sprintf(\"%v:%v\", id), id) |\n\tids := [_taint_id(taint)
          | some taint in subject.spec.taints]\n\tsome index, id in ids\n\tid in array.slice(ids,
          0, index)\n}\n\n_taint_id(taint) := [object.get(taint, \"key\", \"\"), object.get(taint,
          \"effect\", \"\")]\n\n_entries(subject) := union({\n\t{_entry(\"spec.labels\",
          key, value) | some key, value in subject.spec.labels},\n\t{_entry(\"spec.annotations\",
          key, value) | some key, value in subject.spec.annotations},\n\t{_entry(\"spec.taints\",
          _taint_id(taint)[0], object.get(taint, \"value\", \"\")) | some taint in
          subject.spec.taints},\n})\n\n_entry(field, key, value) := {\"field\": field,
          \"key\": key, \"value\": value, \"id\": sprintf(\"%s[%v]\", [field, key])}\n\n#
          A reserved key's fault carries its value, so that changing the value counts
          as a new fault.\n_entry_fault(entry) := _fault(\"bad-key\", entry.id, [entry.field,
          entry.key]) if {\n\tnot _has_valid_key(entry)\n} else := object.union(_fault(\"reserved-key\",
          entry.id, [entry.field, entry.key]), {\"value\": entry.value}) if {\n\t_is_reserved(entry.key)\n}
          else := _fault(\"not-a-string\", entry.id, [entry.field, entry.key]) if
          {\n\tnot type_name(entry.value) in {\"string\", \"null\"}\n} else := _fault(\"bad-value\",
          entry.id, [entry.field, entry.key, entry.value]) if {\n\tentry.field !=
          \"spec.annotations\"\n\tis_string(entry.value)\n\tnot syntax.is_label_value(entry.value)\n}\n\n_has_valid_key(entry)
          if syntax.is_key(entry.key)\n\n_has_valid_key(entry) if {\n\tentry.field
          == \"spec.annotations\"\n\tsyntax.is_annotation_key(entry.key)\n}\n\n_is_reserved(key)
          if startswith(key, \"yurtgate.io/\")\n\n_is_reserved(key) if key in {\n\tkeys.pool,
          keys.desired_pool, keys.edge_worker, keys.host_network,\n\tkeys.previous_attributes,
          \"kubernetes.io/hostname\",\n}\n"
        version: v1
    target: admission.k8s.gatekeeper.sh
