# Generated from rego/node-yurthub by `make generate`. Do not edit.
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  annotations:
    description: A node without yurthub has no autonomy and no pool-local traffic,
      yet looks like any other member. OpenYurt 1.7 converts the nodes of Edge pools
      only, and nothing reports a cloud node that lacks yurthub.
    metadata.gatekeeper.sh/requires-sync-data: '[[{"groups":["yurtgate.io"],"versions":["v1alpha1"],"kinds":["NodePoolMembership"]}]]'
    metadata.gatekeeper.sh/title: A pool's nodes run yurthub in its mode
    metadata.gatekeeper.sh/version: 0.2.0
    yurtgate.io/causes: '[{"ids":["conversion-failed"],"wayOut":"Read the log of the
      node''s conversion Job, mend the cause, and delete the Job to start another
      round. That restarts the node''s containers, so run `kubectl drain` first."},{"ids":["not-converted","no-yurthub"],"wayOut":"Run
      `kubectl drain` first, because a conversion can restart every container. Then
      install yurthub with `yurtgate node convert NODE`, and uncordon the node."},{"ids":["wrong-mode"],"wayOut":"The
      mode is set when a host joins. `yurtgate node move NODE --to POOL`, with its
      own pool, drains and deletes the Node, and prints the commands that reset the
      host and join in the right mode. Exempt a control-plane node instead, since
      a reset destroys its etcd member."}]'
    yurtgate.io/severity: medium
    yurtgate.io/way-out: Give each member of a pool a yurthub in the pool's mode.
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: yurtgatenodeyurthub
spec:
  crd:
    spec:
      names:
        kind: YurtgateNodeYurthub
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
            requirePod:
              description: Report every member without a yurthub pod. For OpenYurt
                up to 1.6.
              type: boolean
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
        rego: "package rules.node_yurthub\n\nimport data.lib.exemption\nimport data.lib.finding\nimport
          data.lib.keys\nimport data.lib.node\nimport data.lib.record\nimport data.lib.request\n\nviolation
          contains found if {\n\trequest.is_audit\n\tsome found in _findings\n\tnot
          _is_misplaced_control_plane\n\tnot exemption.applies\n}\n\n_findings contains
          finding.new(\n\t\"Node %s reports %s. Read the log of its conversion Job,
          mend the cause, and delete the Job to try again.\",\n\t[request.name, _failure],\n\t{\"cause\":
          \"conversion-failed\", \"reason\": _failure},\n)\n\n_findings contains finding.new(\n\t\"Node
          %s is in the Edge pool %s but is no edge worker and is not being converted.
          Drain it, then run yurtgate node convert.\",\n\t[request.name, node.pool],\n\t{\"cause\":
          \"not-converted\"},\n) if {\n\t_role != \"true\"\n\t_side == \"edge\"\n\tnot
          node.is_converting(request.new)\n\tnot _failure\n}\n\n_findings contains
          finding.new(\n\t\"Node %s in pool %s has no yurthub pod. Drain it, then
          run yurtgate node convert.\",\n\t[request.name, node.pool],\n\t{\"cause\":
          \"no-yurthub\"},\n) if {\n\t_needs_pod\n\trecord.field(node.pool, \"yurthubObserved\")
          == true\n\t_mode == \"\"\n}\n\n_findings contains finding.new(\n\tconcat(\"
          \", [\n\t\t\"Node %s runs yurthub with --working-mode=%s, but pool %s needs
          %s.\",\n\t\tnode.reset_advice(\"Drain it, reset the host and join again
          with that node type.\"),\n\t]),\n\t[request.name, _mode, node.pool, _side],\n\t{\"cause\":
          \"wrong-mode\", \"mode\": _mode, \"expected\": _side},\n) if {\n\t_mode
          != \"\"\n\t_mode != _side\n}\n\n_failure := object.get(condition, \"reason\",
          \"a failed conversion\") if {\n\tcondition := node.conversion(request.new)\n\tcondition.status
          == \"True\"\n}\n\n_side := {\"Edge\": \"edge\", \"Cloud\": \"cloud\"}[record.fact(node.pool,
          \"type\")]\n\n# It must leave the pool, not be converted or reset. node-role
          reports it.\n_is_misplaced_control_plane if {\n\tnode.is_control_plane\n\t_side
          == \"edge\"\n}\n\n_role := object.get(request.new, [\"metadata\", \"labels\",
          keys.edge_worker], null)\n\n# Undefined for a node that the record does
          not list: nothing is known of its pod.\n_mode := object.get(record.member(node.pool,
          request.new), \"yurthub\", \"\")\n\n_needs_pod if input.parameters.requirePod
          == true\n\n_needs_pod if {\n\t_role == null\n\t_side == \"cloud\"\n}\n"
        version: v1
    target: admission.k8s.gatekeeper.sh
