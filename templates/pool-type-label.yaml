# Generated from rego/pool-type-label by `make generate`. Do not edit.
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  annotations:
    description: YurtAppSets and people select pools by the label `nodepool.openyurt.io/type`,
      so a false one sends workloads to the wrong side. OpenYurt sets it at creation
      only, from 1.5, and never checks it. A request without the label passes, because
      the controller adds it. So does the manifest of a pool that was never stored,
      which has no UID. The controller never changes a label that is there, so an
      exemption holds.
    metadata.gatekeeper.sh/title: A pool's type label tells its type
    metadata.gatekeeper.sh/version: 0.2.0
    yurtgate.io/causes: '[{"ids":["missing-label"],"wayOut":"Add the label. YurtAppSets
      that select pools by it will then deploy here too.","command":"kubectl label
      nodepools.apps.openyurt.io/<name> nodepool.openyurt.io/type=<details.expected>
      --overwrite"},{"ids":["wrong-label"],"wayOut":"Correct the label. YurtAppSets
      that select pools by it will then move their workloads to match.","command":"kubectl
      label nodepools.apps.openyurt.io/<name> nodepool.openyurt.io/type=<details.expected>
      --overwrite"}]'
    yurtgate.io/severity: medium
    yurtgate.io/way-out: Set the label to the pool's type in lower case, or remove
      it for the controller to add.
  labels:
    app.kubernetes.io/part-of: yurtgate
  name: yurtgatepooltypelabel
spec:
  crd:
    spec:
      names:
        kind: YurtgatePoolTypeLabel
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
        rego: "package rules.pool_type_label\n\nimport data.lib.exemption\nimport
          data.lib.finding\nimport data.lib.keys\nimport data.lib.pool\nimport data.lib.request\n\nviolation
          contains finding.new(\n\t`NodePool %s is of type %s, but its label nodepool.openyurt.io/type
          says \"%s\". Set it to %s.`,\n\t[request.name, pool.type_of(request.new),
          _label(request.new), _expected],\n\t{\"cause\": \"wrong-label\", \"label\":
          _label(request.new), \"expected\": _expected},\n) if {\n\tnot request.is_delete\n\tnot
          _label(request.new) in {null, _expected}\n\t[_label(request.new), pool.type_of(request.new)]
          != [_label(request.old), pool.type_of(request.old)]\n\tnot exemption.applies\n}\n\nviolation
          contains finding.new(\n\t\"NodePool %s has no type label, so selectors miss
          it. Label it nodepool.openyurt.io/type=%s.\",\n\t[request.name, _expected],\n\t{\"cause\":
          \"missing-label\", \"expected\": _expected},\n) if {\n\trequest.is_audit\n\tobject.get(request.new,
          [\"metadata\", \"uid\"], \"\") != \"\"\n\t_label(request.new) == null\n\tnot
          exemption.applies\n}\n\n_expected := lower(pool.type_of(request.new))\n\n_label(subject)
          := object.get(subject, [\"metadata\", \"labels\", keys.pool_type], null)\n"
        version: v1
    target: admission.k8s.gatekeeper.sh
