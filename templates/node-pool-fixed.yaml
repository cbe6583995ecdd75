# Generated from rego/node-pool-fixed by `make generate`. Do not edit.
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  annotations:
    description: A Node object belongs to one pool for life. yurthub is started with
      the pool's name, so a relabelled node is counted in one pool and served as a
      member of another. OpenYurt refuses a direct change, but not removing the label
      and setting another, a write through `nodes/status`, or anything while its webhook
      is down.
    metadata.gatekeeper.sh/requires-sync-data: '[[{"groups":["yurtgate.io"],"versions":["v1alpha1"],"kinds":["NodePoolMembership"]}]]'
    metadata.gatekeeper.sh/title: A node stays in its pool
    metadata.gatekeeper.sh/version: 0.2.0
    yurtgate.io/causes: '[{"ids":["moved","seen-elsewhere","mark-disagrees"],"wayOut":"Only
      a new Node object can be in another pool. `yurtgate node move NODE --to POOL`
      drains and deletes this one, and prints the commands that reset the host and
      join again. A control-plane node must never be reset, so leave it as it is,
      or exempt it."},{"ids":["rejoined-elsewhere"],"wayOut":"Let the node rejoin
      the pool that it left. For another pool it needs a new Node object, which `yurtgate
      node move NODE --to POOL` arranges. Leave a control-plane node in no pool, or
      exempt it so that it can join a Cloud pool."},{"ids":["release-by-kubelet","release-not-cordoned","release-not-marked","mark-by-kubelet"],"wayOut":"On
      OpenYurt 1.7, take it out with `yurtgate node release NODE`, as an administrator.
      That drains the node and marks it first. Earlier releases let no node leave
      its pool."},{"ids":["release-converting"],"wayOut":"Wait for the conversion
      to end. Then take the node out with `yurtgate node release NODE`."},{"ids":["mark-changed"],"wayOut":"Leave
      the annotation as it is until the node has rejoined its pool."},{"ids":["mark-false"],"wayOut":"Leave
      the annotation out. `yurtgate node release NODE` sets it when the node leaves."},{"ids":["host-network-changed"],"wayOut":"Keep
      the label. It is fixed for the life of the Node object."},{"ids":["desired-disagrees"],"wayOut":"Remove
      the legacy label. The node stays in its pool.","command":"kubectl label node/<name>
      apps.openyurt.io/desired-nodepool-"}]'
    yurtgate.io/severity: critical
    yurtgate.io/way-out: Keep a node's pool labels as they were. The ways to leave
      a pool are `yurtgate node move NODE --to POOL` and, on OpenYurt 1.7, `yurtgate
      node release NODE`.
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: yurtgatenodepoolfixed
spec:
  crd:
    spec:
      names:
        kind: YurtgateNodePoolFixed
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
        rego: "package rules.node_pool_fixed\n\nimport data.lib.exemption\nimport
          data.lib.finding\nimport data.lib.keys\nimport data.lib.node\nimport data.lib.record\nimport
          data.lib.registration\nimport data.lib.request\n\nviolation contains found
          if {\n\trequest.is_write\n\tsome found in _refusals\n\tnot exemption.applies\n}\n\nviolation
          contains found if {\n\trequest.is_audit\n\tsome found in _faults\n\tnot
          exemption.applies\n}\n\n_refusals contains finding.new(\n\tconcat(\" \",
          [\n\t\t\"Node %s cannot move from pool %s to %s.\",\n\t\tnode.reset_advice(\"Drain
          it, delete the Node, reset the host and join again.\"),\n\t]),\n\t[request.name,
          node.old_pool, node.pool],\n\t{\"cause\": \"moved\", \"from\": node.old_pool,
          \"to\": node.pool},\n) if {\n\t_moves\n}\n\n_refusals contains finding.new(\n\tconcat(\"
          \", [\"Node %s cannot leave pool %s:\", _release_obstacle.text]),\n\t[request.name,
          node.old_pool],\n\t{\"cause\": _release_obstacle.cause, \"from\": node.old_pool},\n)
          if {\n\t_leaves\n}\n\n_refusals contains finding.new(\n\tconcat(\" \", [\n\t\t\"Node
          %s was released from pool %s and cannot join %s.\",\n\t\tnode.reset_advice(\"Rejoin
          its pool, or delete the Node and register it again.\"),\n\t]),\n\t[request.name,
          _old_mark, node.pool],\n\t{\"cause\": \"rejoined-elsewhere\", \"from\":
          _old_mark, \"to\": node.pool},\n) if {\n\t_was_released\n\tnot node.pool
          in {\"\", _old_mark}\n}\n\n_refusals contains finding.new(\n\t\"Node %s
          is in no pool, so its annotation yurtgate.io/released-from must stay. It
          can go once the node rejoins pool %s.\",\n\t[request.name, _old_mark],\n\t{\"cause\":
          \"mark-changed\", \"from\": _old_mark},\n) if {\n\t_was_released\n\tnode.pool
          == \"\"\n\t_mark != _old_mark\n}\n\n_refusals contains finding.new(\n\t\"Node
          %s: a kubelet cannot set yurtgate.io/released-from. Have an administrator
          release the node.\",\n\t[request.name],\n\t{\"cause\": \"mark-by-kubelet\"},\n)
          if {\n\trequest.by_kubelet\n\t_sets_mark\n\tnot _leaves\n}\n\n_refusals
          contains finding.new(\n\t\"Node %s cannot be marked as released from %s,
          a pool that it is not in. Leave yurtgate.io/released-from out, or name its
          pool.\",\n\t[request.name, _mark],\n\t{\"cause\": \"mark-false\", \"mark\":
          _mark},\n) if {\n\trequest.is_update\n\tnot request.by_kubelet\n\t_sets_mark\n\t_mark
          != node.old_pool\n\tnot _leaves\n}\n\n_refusals contains finding.new(\n\tconcat(\"
          \", [\n\t\t\"Node %s cannot change or lose its label nodepool.openyurt.io/hostnetwork.\",\n\t\tnode.reset_advice(\"Keep
          it, or delete the Node and register it again.\"),\n\t]),\n\t[request.name],\n\t{\"cause\":
          \"host-network-changed\"},\n) if {\n\trequest.old.metadata.labels[keys.host_network]
          != object.get(request.new, [\"metadata\", \"labels\", keys.host_network],
          null)\n}\n\n_refusals contains _disagreement if {\n\tnode.desired_label(request.new)
          != node.desired_label(request.old)\n\tnot registration.is_repeated\n}\n\n_faults
          contains _disagreement\n\n_faults contains finding.new(\n\tconcat(\" \",
          [\"Node %s is in pool %s but was seen in %s before.\", _register_again]),\n\t[request.name,
          node.pool, earlier],\n\t{\"cause\": \"seen-elsewhere\", \"from\": earlier},\n)
          if {\n\tearlier := record.member(node.pool, request.new).seenIn\n\tearlier
          != \"\"\n}\n\n_faults contains finding.new(\n\tconcat(\" \", [\"Node %s
          is in pool %s but was released from %s.\", _register_again]),\n\t[request.name,
          node.pool, _mark],\n\t{\"cause\": \"mark-disagrees\", \"from\": _mark},\n)
          if {\n\tnot _mark in {\"\", node.pool}\n\tnode.pool != \"\"\n}\n\n_disagreement
          := finding.new(\n\t\"Node %s is in pool %s, but its label apps.openyurt.io/desired-nodepool
          says %s. Remove that label.\",\n\t[request.name, node.pool, desired],\n\t{\"cause\":
          \"desired-disagrees\", \"desired\": desired},\n) if {\n\tdesired := node.desired_label(request.new)\n\tnot
          desired in {\"\", node.pool}\n}\n\n_register_again := node.reset_advice(\"Drain
          it, delete the Node, reset the host and register it again.\")\n\n_mark :=
          node.release_mark(request.new)\n\n_old_mark := node.release_mark(request.old)\n\n_moves
          if {\n\tnode.old_pool != \"\"\n\tnot node.pool in {\"\", node.old_pool}\n}\n\n_leaves
          if {\n\tnode.old_pool != \"\"\n\tnode.pool == \"\"\n}\n\n# OpenYurt reverts
          the node when the pool label goes, whatever the legacy label says.\n_leaves
          if {\n\tnode.pool_label(request.old) != \"\"\n\tnode.pool_label(request.new)
          == \"\"\n\tnot _moves\n}\n\n_was_released if {\n\t_old_mark != \"\"\n\tnode.old_pool
          == \"\"\n}\n\n_sets_mark if {\n\tnot _mark in {\"\", _old_mark}\n\tnot _stays_released\n}\n\n_stays_released
          if {\n\t_was_released\n\tnode.pool == \"\"\n}\n\n_release_obstacle := {\n\t\"cause\":
          \"release-by-kubelet\",\n\t\"text\": \"a kubelet cannot release a node.
          Have an administrator release it.\",\n} if {\n\trequest.by_kubelet\n} else
          := {\n\t\"cause\": \"release-converting\",\n\t\"text\": \"it is being converted.
          Wait for the conversion to end, then release it.\",\n} if {\n\tnode.is_converting(request.old)\n}
          else := {\n\t\"cause\": \"release-not-cordoned\",\n\t\"text\": \"it is not
          cordoned. Drain it, annotate it yurtgate.io/released-from=<its pool>, then
          remove the label.\",\n} if {\n\tnot request.old.spec.unschedulable == true\n}
          else := {\n\t\"cause\": \"release-not-marked\",\n\t\"text\": \"it is not
          marked as released. Annotate it yurtgate.io/released-from=<its pool>, then
          remove the label.\",\n} if {\n\t_mark != node.old_pool\n}\n"
        version: v1
    target: admission.k8s.gatekeeper.sh
