# Generated from rego/node-role by `make generate`. Do not edit.
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  annotations:
    description: The label `openyurt.io/is-edge-worker` decides whether OpenYurt treats
      a node as an edge node. Anything but `true` silently counts as false, and an
      edge worker in a Cloud pool gets the autonomy and the traffic of the wrong side.
    metadata.gatekeeper.sh/requires-sync-data: '[[{"groups":["yurtgate.io"],"versions":["v1alpha1"],"kinds":["NodePoolMembership"]}]]'
    metadata.gatekeeper.sh/title: A node's role fits its pool
    metadata.gatekeeper.sh/version: 0.2.0
    yurtgate.io/causes: '[{"ids":["bad-value"],"wayOut":"If a write was refused, leave
      the label as it was, or spell the value that you meant as `true` or `false`.
      A bad value that is stored counts as `false`, so set that. OpenYurt 1.7 takes
      the write only from the node itself, so act as the node.","command":"kubectl
      label node/<name> <details.label>=false --overwrite --as system:node:<name>
      --as-group system:nodes"},{"ids":["edge-worker-in-cloud-pool"],"wayOut":"If
      it is an edge node, move it to an Edge pool with `yurtgate node move NODE --to
      POOL`. If only the label is wrong, set it to `false` as the node itself (`kubectl
      label --as system:node:NAME --as-group system:nodes`); its pods are then no
      longer kept while it is offline."},{"ids":["control-plane-joins-edge-pool"],"wayOut":"Leave
      the node in no pool. Unless it was released from a pool, it may join a Cloud
      pool instead."},{"ids":["control-plane-in-edge-pool"],"wayOut":"On OpenYurt
      1.7, take it out with `yurtgate node release NODE --allow-control-plane`, one
      such node at a time, and leave it in no pool. Earlier releases let no node leave
      and convert none: exempt it, and replace it with another control-plane node
      before you upgrade. Never just delete or reset it."},{"ids":["not-a-writer"],"wayOut":"Leave
      the label to the node and to the constraint''s `writers`."}]'
    yurtgate.io/severity: medium
    yurtgate.io/way-out: A node's edge worker label is `true` in an Edge pool only,
      and a control-plane node stays out of Edge pools.
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: yurtgatenoderole
spec:
  crd:
    spec:
      names:
        kind: YurtgateNodeRole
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
            writers:
              description: If set, only these users or groups, and the node itself,
                may change the label. On OpenYurt 1.7 list `system:serviceaccount:kube-system:yurt-manager-yurt-node-conversion-controller`.
              items:
                minLength: 1
                type: string
              type: array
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
        - "package lib.registration\n\nimport data.lib.node\nimport data.lib.record\nimport
          data.lib.request\n\nis_repeated if {\n\trequest.is_create\n\trecord.lists(node.pool,
          request.name)\n}\n\n# A node that was labelled into its pool registers without
          the label.\nis_repeated if {\n\trequest.is_create\n\tnode.pool == \"\"\n\trecord.any_lists(request.name)\n}\n"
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
        rego: "package rules.node_role\n\nimport data.lib.exemption\nimport data.lib.finding\nimport
          data.lib.keys\nimport data.lib.node\nimport data.lib.record\nimport data.lib.registration\nimport
          data.lib.request\n\nviolation contains found if {\n\tnot request.is_delete\n\tsome
          found in _findings\n\tnot registration.is_repeated\n\tnot exemption.applies\n}\n\n_findings
          contains finding.new(\n\t`Node %s has the label %s=\"%s\". Set it to true
          or false, as the node itself; OpenYurt 1.7 lets nobody else.`,\n\t[request.name,
          keys.edge_worker, _role],\n\tobject.union({\"cause\": \"bad-value\", \"value\":
          _role}, _stored_label),\n) if {\n\tnot _role in {null, \"true\", \"false\"}\n\t_role
          != _old_role\n}\n\n_findings contains finding.new(\n\t\"Node %s cannot be
          an edge worker in the Cloud pool %s. Register it in an Edge pool, or have
          the node itself set %s=false.\",\n\t[request.name, node.pool, keys.edge_worker],\n\t{\"cause\":
          \"edge-worker-in-cloud-pool\"},\n) if {\n\t_role == \"true\"\n\trecord.fact(node.pool,
          \"type\") == \"Cloud\"\n\tnot _may_register_in_a_successor\n\t[_role, node.pool]
          != [_old_role, node.old_pool]\n}\n\n_findings contains finding.new(\n\tconcat(\"
          \", [\n\t\t\"Node %s is a control-plane node, so it cannot join the Edge
          pool %s: OpenYurt would convert it.\",\n\t\t_other_place,\n\t]),\n\t[request.name,
          node.pool],\n\t{\"cause\": \"control-plane-joins-edge-pool\"},\n) if {\n\trequest.is_write\n\tnode.pool
          != node.old_pool\n\t_is_control_plane_at_the_edge\n}\n\n_findings contains
          finding.new(\n\t\"Node %s is a control-plane node in the Edge pool %s, where
          OpenYurt 1.7 converts it. Release it on 1.7, else exempt it; do not delete
          or reset it.\",\n\t[request.name, node.pool],\n\t{\"cause\": \"control-plane-in-edge-pool\"},\n)
          if {\n\trequest.is_audit\n\t_is_control_plane_at_the_edge\n}\n\n_findings
          contains finding.new(\n\t\"Node %s: %s may not change the label %s. Leave
          that to the node, or to one of this constraint's writers.\",\n\t[request.name,
          _user, keys.edge_worker],\n\t{\"cause\": \"not-a-writer\", \"user\": _user},\n)
          if {\n\trequest.is_update\n\tis_array(input.parameters.writers)\n\t_role
          != _old_role\n\tnot _may_write\n}\n\n# The command needs this detail. It
          would demote a node whose bad value was refused, so only an audit has it.\ndefault
          _stored_label := {}\n\n_stored_label := {\"label\": keys.edge_worker} if
          request.is_audit\n\ndefault _other_place := \"Leave it in no pool, or use
          a Cloud pool.\"\n\n_other_place := \"Leave it in no pool.\" if node.release_mark(request.old)
          != \"\"\n\n# The pool may have come back with the other type. If it has
          not, node-pool-terminating refuses the node.\n_may_register_in_a_successor
          if {\n\trequest.is_create\n\trecord.fact(node.pool, \"terminating\") ==
          true\n}\n\n_is_control_plane_at_the_edge if {\n\tnode.is_control_plane\n\trecord.fact(node.pool,
          \"type\") == \"Edge\"\n}\n\n_role := object.get(request.new, [\"metadata\",
          \"labels\", keys.edge_worker], null)\n\n_old_role := object.get(request.old,
          [\"metadata\", \"labels\", keys.edge_worker], null)\n\n_user := object.get(input.review,
          [\"userInfo\", \"username\"], \"\")\n\n_may_write if _user == concat(\"\",
          [\"system:node:\", request.name])\n\n_may_write if _user in input.parameters.writers\n\n_may_write
          if {\n\tsome group in input.review.userInfo.groups\n\tgroup in input.parameters.writers\n}\n"
        version: v1
    target: admission.k8s.gatekeeper.sh
