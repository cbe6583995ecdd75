# Generated from rego/pool-occupied by `make generate`. Do not edit.
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  annotations:
    description: Deleting a pool orphans its nodes and deletes the workloads that
      YurtAppSets keep there. OpenYurt checks a cache that a join can beat. This rule
      refuses the deletion while the pool's record lists nodes, and whenever the record
      cannot be trusted. It also keeps the finalizer `yurtgate.io/occupied`, which
      catches the joins that no cache has seen yet, from being stripped off a terminating
      pool, as `kubectl replace` would. Only the controller, which asks the API server,
      can know that it may go. A pool that has just changed is deletable a few seconds
      later.
    metadata.gatekeeper.sh/requires-sync-data: '[[{"groups":["yurtgate.io"],"versions":["v1alpha1"],"kinds":["NodePoolMembership"]}]]'
    metadata.gatekeeper.sh/title: A pool outlives its nodes
    metadata.gatekeeper.sh/version: 0.2.0
    yurtgate.io/causes: '[{"ids":["occupied"],"wayOut":"Keep the pool, or first take
      its nodes out with `yurtgate node move NODE --to POOL` or, on OpenYurt 1.7,
      `yurtgate node release NODE`. Never delete a control-plane node."},{"ids":["held"],"wayOut":"A
      deletion cannot be undone. The pool goes once its nodes are out, by `yurtgate
      node move NODE --to POOL` or, on OpenYurt 1.7, `yurtgate node release NODE`.
      Never delete a control-plane node."},{"ids":["no-record","stale-record"],"wayOut":"If
      the pool is new, wait a moment. Otherwise run `yurtgate doctor`: the controller
      is down, or the SyncSet is gone."},{"ids":["not-guarded"],"wayOut":"Try again
      in a few seconds. Every write to the pool starts that wait again, so pause whatever
      keeps writing it, or check that it has no node and exempt it from this rule.
      If nothing writes it, run `yurtgate doctor`."},{"ids":["finalizer-dropped"],"wayOut":"Leave
      the finalizer to yurtgate-sync, which lifts it once the pool is empty. If the
      controller is gone for good, check that no node is in the pool, exempt the pool
      from this rule, and then remove the finalizer."}]'
    yurtgate.io/severity: critical
    yurtgate.io/way-out: Keep a pool until its nodes have left, and keep yurtgate-sync
      running.
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: yurtgatepooloccupied
spec:
  crd:
    spec:
      names:
        kind: YurtgatePoolOccupied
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
        rego: "package rules.pool_occupied\n\nimport data.lib.exemption\nimport data.lib.finding\nimport
          data.lib.record\nimport data.lib.request\n\nviolation contains found if
          {\n\tsome found in _findings\n\tnot exemption.applies\n}\n\n_findings contains
          finding.new(\n\tconcat(\" \", [\"NodePool %s cannot be deleted:\", _obstacle.text]),\n\tarray.concat([request.name],
          _obstacle.args),\n\t_obstacle.details,\n) if {\n\trequest.is_delete\n}\n\n#
          A deletion that arrives together with the finalizer can skip it.\n_findings
          contains finding.new(\n\t\"NodePool %s cannot be deleted yet: it changed
          a moment ago, or lacks the finalizer that guards it against late joins.
          Retry in a few seconds, then pause what writes it, or check yurtgate-sync.\",\n\t[request.name],\n\t{\"cause\":
          \"not-guarded\"},\n) if {\n\trequest.is_delete\n\tnot _obstacle\n\t_is_unguarded\n}\n\n_findings
          contains finding.new(\n\tconcat(\" \", [\"NodePool %s must keep its finalizer
          yurtgate.io/occupied:\", _reason_to_hold.text]),\n\tarray.concat([request.name],
          _reason_to_hold.args),\n\tobject.union(_reason_to_hold.details, {\"cause\":
          \"finalizer-dropped\"}),\n) if {\n\t_is_terminating(request.old)\n\t_has_finalizer(request.old)\n\tnot
          _has_finalizer(request.new)\n\tnot request.by_controller\n}\n\n_findings
          contains finding.new(\n\tconcat(\" \", [\"NodePool %s is not guarded:\",
          _doubt.text]),\n\t[request.name],\n\t_doubt.details,\n) if {\n\trequest.is_audit\n}\n\n_findings
          contains finding.new(\n\tconcat(\" \", [\"NodePool %s is being deleted but
          is held:\", _occupancy.text]),\n\tarray.concat([request.name], _occupancy.args),\n\tobject.union(_occupancy.details,
          {\"cause\": \"held\"}),\n) if {\n\trequest.is_audit\n\t_is_terminating(request.new)\n}\n\n_obstacle
          := _doubt if {\n\t_doubt\n} else := _occupancy\n\ndefault _reason_to_hold
          := {\n\t\"text\": \"a node may be joining. Wait for yurtgate-sync to rule
          that out, or if it is gone, exempt the pool from this rule.\",\n\t\"args\":
          [],\n\t\"details\": {},\n}\n\n_reason_to_hold := _obstacle if _obstacle\n\n_doubt
          := {\n\t\"text\": \"Gatekeeper has no membership record of it. If the pool
          is new, wait a moment; else check yurtgate-sync and the SyncSet.\",\n\t\"args\":
          [],\n\t\"details\": {\"cause\": \"no-record\"},\n} if {\n\tnot _has_record\n}
          else := {\n\t\"text\": \"its membership record is that of an earlier pool
          of this name. Wait a moment, then check yurtgate-sync.\",\n\t\"args\": [],\n\t\"details\":
          {\"cause\": \"stale-record\"},\n} if {\n\trecord.is_for_another(request.new)\n}\n\n_is_unguarded
          if not record.field(request.name, \"guarded\")\n\n_is_unguarded if {\n\tnot
          _is_terminating(request.new)\n\t_is_newer_than_its_record\n}\n\n# `kubectl
          replace` strips the finalizer, and it may have come back since this deletion
          first read the pool.\n_is_newer_than_its_record if record.field(request.name,
          \"guardedVersion\") != request.new.metadata.resourceVersion\n\n_is_newer_than_its_record
          if {\n\trecord.field(request.name, \"finalizerExpected\") == true\n\tnot
          _has_finalizer(request.new)\n}\n\n_has_record if {\n\trecord.field(request.name,
          \"count\") >= 0\n\tnot record.field(request.name, \"unpublished\")\n}\n\n_occupancy
          := {\n\t\"text\": concat(\"\", [\"it has \", _nodes(members), _listing(members),
          \". Release or delete its nodes first.\"]),\n\t\"args\": _sample,\n\t\"details\":
          {\"cause\": \"occupied\", \"count\": members, \"sample\": _sample},\n} if
          {\n\tnot _doubt\n\tmembers := record.field(request.name, \"count\")\n\tmembers
          > 0\n}\n\ndefault _sample := []\n\n_sample := array.slice(record.field(request.name,
          \"sample\"), 0, 3)\n\n_nodes(1) := \"1 node\"\n\n_nodes(members) := sprintf(\"%v
          nodes\", [members]) if members != 1\n\n_listing(members) := \"\" if {\n\tcount(_sample)
          == 0\n} else := sprintf(\" (%s and %v more)\", [_slots, members - count(_sample)])
          if {\n\tmembers > count(_sample)\n} else := sprintf(\" (%s)\", [_slots])\n\n_slots
          := concat(\", \", [\"%s\" | some _ in _sample])\n\n_is_terminating(pool)
          if is_string(pool.metadata.deletionTimestamp)\n\n_has_finalizer(pool) if
          \"yurtgate.io/occupied\" in pool.metadata.finalizers\n"
        version: v1
    target: admission.k8s.gatekeeper.sh
