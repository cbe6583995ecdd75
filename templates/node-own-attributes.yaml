# Generated from rego/node-own-attributes by `make generate`. Do not edit.
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  annotations:
    description: 'OpenYurt copies a pool''s labels, annotations and taints over whatever
      a node has under the same keys, and deletes them when the pool drops them. The
      controller saves the node''s values in `yurtgate.io/own-attributes` and gives
      them back. This rule is the interlock: it holds OpenYurt''s write until the
      value is on record, and OpenYurt retries. Meanwhile that pool''s status and
      the propagation to its other nodes wait, so turn the rule and the controller''s
      job on and off together. The constraint''s file says `dryrun` for that reason.
      The overlay `deny` makes it `deny`, and so does the command line with its embedded
      copy. A file that you pass with `--policy` counts as it is written, so pass
      `deploy/overlays/deny` and not `constraints/` to judge as a deny install does.'
    metadata.gatekeeper.sh/requires-sync-data: '[[{"groups":["yurtgate.io"],"versions":["v1alpha1"],"kinds":["NodePoolMembership"]}]]'
    metadata.gatekeeper.sh/title: A node keeps its own labels, annotations and taints
    metadata.gatekeeper.sh/version: 0.2.0
    yurtgate.io/causes: '[{"ids":["not-recorded"],"wayOut":"Wait, since OpenYurt tries
      again once the value is on record. If this lasts, run `yurtgate doctor`."},{"ids":["written-by-kubelet","record-changed","claims-removed","claims-garbled","claim-dropped"],"wayOut":"Leave
      the annotation as it is. OpenYurt and yurtgate-sync keep it."},{"ids":["no-room"],"wayOut":"Save
      a copy of the large annotation that the message names and then shorten it, or
      drop the key from the pool. A pool''s own annotations count twice on a node,
      so shortening those helps too."},{"ids":["left-behind"],"wayOut":"Check that
      no workload relies on the keys in `details.attributes`. Then remove them from
      the node, and after them the annotation `nodepool.openyurt.io/previous-attributes`."},{"ids":["unreadable"],"wayOut":"Save
      the annotation''s text, since it may hold the only copy of the node''s own values.
      Then rewrite it as a JSON object of labels, annotations and taints."}]'
    yurtgate.io/severity: high
    yurtgate.io/way-out: Leave the bookkeeping annotations to OpenYurt and yurtgate-sync,
      and make sure that the latter runs (`yurtgate doctor`).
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
        - "package lib.attributes\n\nof(node) := _flat({\n\t\"labels\": object.get(node,
          [\"metadata\", \"labels\"], {}),\n\t\"annotations\": object.get(node, [\"metadata\",
          \"annotations\"], {}),\n\t\"taints\": object.get(node, [\"spec\", \"taints\"],
          []),\n})\n\n# One entry of of(node), at less cost.\nvalue_on(node, \"label\",
          key) := node.metadata.labels[key]\n\nvalue_on(node, \"annotation\", key)
          := node.metadata.annotations[key]\n\nvalue_on(node, \"taint\", key) := [object.get(taint,
          \"value\", \"\") | some taint in node.spec.taints; _taint_key(taint) ==
          key][0]\n\n# Empty where the annotation is absent or unreadable.\nlisted(node,
          annotation) := _flat(json.unmarshal(node.metadata.annotations[annotation]))
          if {\n\tnot is_unreadable(node, annotation)\n} else := {}\n\nis_unreadable(node,
          annotation) if {\n\ttext := node.metadata.annotations[annotation]\n\tnot
          _is_readable(text)\n}\n\n_is_readable(text) if {\n\tjson.is_valid(text)\n\tlist
          := json.unmarshal(text)\n\tis_object(list)\n\t_is_string_map(object.get(list,
          \"labels\", null))\n\t_is_string_map(object.get(list, \"annotations\", null))\n\t_is_taint_list(object.get(list,
          \"taints\", null))\n}\n\n_is_string_map(null)\n\n_is_string_map(entries)
          if {\n\tis_object(entries)\n\tevery value in entries {\n\t\tis_string(value)\n\t}\n}\n\n_is_taint_list(null)\n\n_is_taint_list(taints)
          if {\n\tis_array(taints)\n\tevery taint in taints {\n\t\t_is_string_map(object.remove(taint,
          {\"timeAdded\"}))\n\t\t_is_time(object.get(taint, \"timeAdded\", null))\n\t}\n}\n\n_is_time(null)\n\n#
          Rego's clock covers fewer years than Go's, which the controller reads with.\n_is_time(text)
          if is_number(time.parse_rfc3339_ns(regex.replace(text, `^\\d{4}`, \"2000\")))\n\n#
          Of two taints with one key and effect, OpenYurt applies the first.\n_flat(list)
          := object.union_n(array.concat(\n\t[\n\t\t{[\"label\", key]: value | some
          key, value in list.labels},\n\t\t{[\"annotation\", key]: value | some key,
          value in list.annotations},\n\t],\n\tarray.reverse([{[\"taint\", _taint_key(taint)]:
          object.get(taint, \"value\", \"\")} | some taint in list.taints]),\n))\n\n_taint_key(taint)
          := concat(\":\", [object.get(taint, \"key\", \"\"), object.get(taint, \"effect\",
          \"\")])\n"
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
        rego: "package rules.node_own_attributes\n\nimport data.lib.attributes\nimport
          data.lib.exemption\nimport data.lib.finding\nimport data.lib.keys\nimport
          data.lib.node\nimport data.lib.record\nimport data.lib.request\n\nviolation
          contains found if {\n\trequest.is_write\n\tsome found in _refusals\n\tnot
          exemption.applies\n}\n\nviolation contains found if {\n\trequest.is_audit\n\tsome
          found in _faults\n\tnot exemption.applies\n}\n\n_refusals contains finding.new(\n\t\"Node
          %s: its own %s %s is not on record yet, so its pool cannot take it over.
          The pool's status and other nodes wait for yurtgate-sync to record it; if
          this lasts, check that it runs.\",\n\t[request.name, kind, key],\n\t{\"cause\":
          \"not-recorded\", \"key\": sprintf(\"%s %s\", [kind, key])},\n) if {\n\trequest.is_update\n\t_changes(keys.previous_attributes)\n\tnot
          attributes.is_unreadable(request.new, keys.own_attributes)\n\n\t# That would
          be a repair, and the controller records nothing before it.\n\tnot attributes.is_unreadable(request.old,
          keys.previous_attributes)\n\tsome [kind, key] in _newly_claimed\n\town :=
          _held[[kind, key]]\n\tnot _recorded[[kind, key]] == own\n}\n\n_refusals
          contains finding.new(\n\t\"Node %s: a kubelet cannot write the annotation
          %s. Leave it as it is.\",\n\t[request.name, annotation],\n\t{\"cause\":
          \"written-by-kubelet\", \"key\": annotation},\n) if {\n\trequest.by_kubelet\n\tsome
          annotation in _bookkeeping\n\t_changes(annotation)\n}\n\n_refusals contains
          finding.new(\n\t\"Node %s: only yurtgate-sync changes the annotation yurtgate.io/own-attributes.
          Leave it as it is.\",\n\t[request.name],\n\t{\"cause\": \"record-changed\"},\n)
          if {\n\t_is_update_by_others\n\t_changes(keys.own_attributes)\n\tnot attributes.is_unreadable(request.old,
          keys.own_attributes)\n}\n\n_refusals contains finding.new(\n\t\"Node %s
          is in pool %s, so its annotation nodepool.openyurt.io/previous-attributes
          must stay, and stay readable. Keep it; it goes when the node is released.\",\n\t[request.name,
          node.old_pool],\n\t{\"cause\": \"claims-removed\"},\n) if {\n\t_is_update_by_others\n\t_changes(keys.previous_attributes)\n\t_loses_claims\n\tnode.old_pool
          != \"\"\n}\n\n_refusals contains finding.new(\n\t\"Node %s: its annotation
          nodepool.openyurt.io/previous-attributes must stay readable. Leave it as
          it is.\",\n\t[request.name],\n\t{\"cause\": \"claims-garbled\"},\n) if {\n\t_is_update_by_others\n\t_changes(keys.previous_attributes)\n\t_garbles_claims\n\tnode.old_pool
          == \"\"\n}\n\n_refusals contains finding.new(\n\t\"Node %s would keep its
          pool's %s %s while nodepool.openyurt.io/previous-attributes stops listing
          it, and could lose its own value. Leave that annotation as it is.\",\n\t[request.name,
          kind, key],\n\t{\"cause\": \"claim-dropped\", \"key\": sprintf(\"%s %s\",
          [kind, key])},\n) if {\n\t_is_update_by_others\n\t_changes(keys.previous_attributes)\n\tnot
          _garbles_claims\n\tsome [kind, key], claim in _claimed_before\n\tnot _claimed[[kind,
          key]] == claim\n\tnot _claimed[[kind, key]] == _kept[[kind, key]]\n\t_passes_for_own([kind,
          key])\n}\n\n_faults contains finding.new(\n\tconcat(\" \", [\n\t\t\"Node
          %s has no room in its annotations to record its own %s, so pool %s waits
          for it.\",\n\t\t_way_to_room.text,\n\t]),\n\tarray.concat([request.name,
          _largest_own, node.pool], _way_to_room.args),\n\t{\"cause\": \"no-room\",
          \"attributes\": sort({concat(\" \", id) | some id, _ in _own})},\n) if {\n\tcount(_own)
          > 0\n\trecord.exists(node.pool)\n\t_excess > 0\n}\n\n_faults contains finding.new(\n\t\"Node
          %s is in no pool but still carries a pool's attributes. yurtgate-sync cleans
          released nodes; else remove what nodepool.openyurt.io/previous-attributes
          lists and then that annotation.\",\n\t[request.name],\n\t{\"cause\": \"left-behind\",
          \"attributes\": sort({concat(\" \", id) | some id, _ in _claimed})},\n)
          if {\n\tcount(_claimed) > 0\n\tnode.pool == \"\"\n}\n\n_faults contains
          finding.new(\n\t\"Node %s has an unreadable annotation %s. Rewrite it as
          a JSON object of labels, annotations and taints.\",\n\t[request.name, annotation],\n\t{\"cause\":
          \"unreadable\", \"key\": annotation},\n) if {\n\tsome annotation in _bookkeeping\n\tattributes.is_unreadable(request.new,
          annotation)\n}\n\n_bookkeeping := [keys.own_attributes, keys.previous_attributes]\n\n_annotation(subject,
          key) := object.get(subject, [\"metadata\", \"annotations\", key], null)\n\n_changes(key)
          if _annotation(request.old, key) != _annotation(request.new, key)\n\n_loses_claims
          if _annotation(request.new, keys.previous_attributes) == null\n\n_loses_claims
          if _garbles_claims\n\n_garbles_claims if {\n\tattributes.is_unreadable(request.new,
          keys.previous_attributes)\n\tnot attributes.is_unreadable(request.old, keys.previous_attributes)\n}\n\n#
          OpenYurt changes a key in the same write as its claim, but for the keys
          that it puts back itself.\n_passes_for_own(id) if {\n\tnode.old_pool !=
          \"\"\n\tnot _loses_claims\n\tid in object.keys(_kept)\n\tnot id in {\n\t\t[\"label\",
          keys.pool], [\"label\", keys.host_network], [\"label\", keys.pool_type],\n\t\t[\"annotation\",
          keys.previous_attributes],\n\t}\n}\n\n# A released node may keep the pool's
          value, unless that blocks the return of its own.\n_passes_for_own(id) if
          {\n\tnode.old_pool == \"\"\n\t_kept[id] == _claimed_before[id]\n\t_claimed_before[id]
          != _recorded[id]\n}\n\n_is_update_by_others if {\n\trequest.is_update\n\tnot
          request.by_kubelet\n\tnot request.by_controller\n}\n\n_held := attributes.of(request.old)\n\n_kept
          := attributes.of(request.new)\n\n_recorded := attributes.listed(request.new,
          keys.own_attributes)\n\n_claimed := attributes.listed(request.new, keys.previous_attributes)\n\n_claimed_before
          := attributes.listed(request.old, keys.previous_attributes)\n\n_newly_claimed
          := object.keys(_claimed) - object.keys(_claimed_before)\n\n_unrecorded[[kind,
          key]] := value if {\n\tsome claim in record.fact(node.pool, \"claims\")\n\t[kind,
          key] := split(claim, \" \")\n\tvalue := attributes.value_on(request.new,
          kind, key)\n\tnot [kind, key] in object.keys(_claimed)\n\tnot _recorded[[kind,
          key]] == value\n}\n\n# Kubernetes' limit on the keys and values of an object's
          annotations together.\n_annotation_limit := 262144\n\n_annotation_sizes[key]
          := count(key) + finding.bytes(value) if some key, value in request.new.metadata.annotations\n\n_own
          := object.union(_recorded, _unrecorded)\n\n_pool_annotations contains trim_prefix(claim,
          \"annotation \") if {\n\tsome claim in record.fact(node.pool, \"claims\")\n\tstartswith(claim,
          \"annotation \")\n}\n\n_held_annotations contains id[1] if {\n\tsome id,
          _ in _claimed\n\tid[0] == \"annotation\"\n}\n\n# Two writes must fit: the
          controller's, which may move a claimed annotation into the record, and then
          OpenYurt's.\n_excess := (_record_size + max([_size_beside_record, _size_once_taken_over]))
          - _annotation_limit\n\n_size_beside_record := _size_without({keys.own_attributes}
          | (_pool_annotations - _held_annotations))\n\n_size_once_taken_over := _claim_bytes
          + _size_without(union({\n\t{keys.own_attributes, keys.previous_attributes},\n\t_pool_annotations,\n\t_held_annotations,\n}))\n\n_size_without(left_out)
          := sum([size | some size in object.remove(_annotation_sizes, left_out)])\n\ndefault
          _claim_bytes := 0\n\n_claim_bytes := record.fact(node.pool, \"claimBytes\")\n\n_record_size
          := (object.get(_annotation_sizes, keys.own_attributes, count(keys.own_attributes))
          + added) - replaced if {\n\tadded := sum([_entry_size(id, value) | some
          id, value in _unrecorded])\n\treplaced := sum([_json_size(_recorded[id])
          | some id, _ in _unrecorded])\n}\n\n# The JSON around an entry takes at
          most 64 bytes.\n_entry_size(id, value) := (count(id[1]) + _json_size(value))
          + 64\n\n# Unlike json.marshal, the controller does not escape HTML.\n_json_size(text)
          := finding.bytes(json.marshal(regex.replace(text, `[<>&]`, \"x\")))\n\n_largest_own
          := concat(\" \", max({[count(value), id] | some id, value in _own})[1])\n\ndefault
          _way_to_room := {\"text\": \"Shorten the pool's annotations, or drop the
          key from the pool.\", \"args\": []}\n\n_way_to_room := {\"text\": \"Save
          and shorten its annotation %s, or drop the key from the pool.\", \"args\":
          [key]} if {\n\teditable := object.remove(_annotation_sizes, {keys.own_attributes,
          keys.previous_attributes} | _held_annotations)\n\t[size, key] := max({[bytes,
          name] | some name, bytes in editable})\n\tsize > _excess\n}\n"
        version: v1
    target: admission.k8s.gatekeeper.sh
