object:
  apiVersion: v1
  kind: Node
  metadata:
    name: n1
    uid: uid-n1
    labels:
      apps.openyurt.io/nodepool: edge-a
cases:
  - name: taking over a label that is not on record
    example: true
    operation: UPDATE
    user: {username: "system:serviceaccount:kube-system:yurt-manager-nodepool-controller"}
    given: {metadata: {labels: {tier: gold}}}
    change: {metadata: {labels: {tier: bronze}, annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"bronze"}}'}}}
    violations:
      - message: 'Node n1: its own label tier is not on record yet, so its pool cannot take it over. The pool''s status and other nodes wait for yurtgate-sync to record it; if this lasts, check that it runs.'
        details: {cause: not-recorded, key: "label tier"}

  - name: taking over a recorded label
    example: true
    operation: UPDATE
    user: {username: "system:serviceaccount:kube-system:yurt-manager-nodepool-controller"}
    given: {metadata: {labels: {tier: gold}, annotations: {yurtgate.io/own-attributes: '{"labels":{"tier":"gold"}}'}}}
    change: {metadata: {labels: {tier: bronze}, annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"bronze"}}'}}}

  - name: taking over an equal label
    operation: UPDATE
    user: {username: "system:serviceaccount:kube-system:yurt-manager-nodepool-controller"}
    given: {metadata: {labels: {tier: bronze}}}
    change: {metadata: {labels: {tier: bronze}, annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"bronze"}}'}}}
    violations:
      - message: 'Node n1: its own label tier is not on record yet, so its pool cannot take it over. The pool''s status and other nodes wait for yurtgate-sync to record it; if this lasts, check that it runs.'
        details: {cause: not-recorded, key: "label tier"}

  - name: a record of an older value
    operation: UPDATE
    user: {username: "system:serviceaccount:kube-system:yurt-manager-nodepool-controller"}
    given: {metadata: {labels: {tier: silver}, annotations: {yurtgate.io/own-attributes: '{"labels":{"tier":"gold"}}'}}}
    change: {metadata: {labels: {tier: bronze}, annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"bronze"}}'}}}
    violations:
      - message: 'Node n1: its own label tier is not on record yet, so its pool cannot take it over. The pool''s status and other nodes wait for yurtgate-sync to record it; if this lasts, check that it runs.'
        details: {cause: not-recorded, key: "label tier"}

  - name: an unreadable record lets the pool through
    operation: UPDATE
    user: {username: "system:serviceaccount:kube-system:yurt-manager-nodepool-controller"}
    given: {metadata: {labels: {tier: gold}, annotations: {yurtgate.io/own-attributes: "{"}}}
    change: {metadata: {labels: {tier: bronze}, annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"bronze"}}'}}}

  - name: a key that the node lacks
    operation: UPDATE
    user: {username: "system:serviceaccount:kube-system:yurt-manager-nodepool-controller"}
    change: {metadata: {labels: {tier: bronze}, annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"bronze"}}'}}}

  - name: the pool changes its own value
    operation: UPDATE
    user: {username: "system:serviceaccount:kube-system:yurt-manager-nodepool-controller"}
    given: {metadata: {labels: {tier: bronze}, annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"bronze"}}'}}}
    change: {metadata: {labels: {tier: gold}, annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"gold"}}'}}}

  - name: an annotation and a taint
    operation: UPDATE
    user: {username: "system:serviceaccount:kube-system:yurt-manager-nodepool-controller"}
    given: {metadata: {annotations: {owner: ""}}, spec: {taints: [{key: gpu, value: own, effect: NoSchedule}]}}
    change: {metadata: {annotations: {nodepool.openyurt.io/previous-attributes: '{"annotations":{"owner":"pool"},"taints":[{"key":"gpu","value":"pool","effect":"NoSchedule"}]}'}}}
    violations:
      - message: 'Node n1: its own annotation owner is not on record yet, so its pool cannot take it over. The pool''s status and other nodes wait for yurtgate-sync to record it; if this lasts, check that it runs.'
        details: {cause: not-recorded, key: "annotation owner"}
      - message: 'Node n1: its own taint gpu:NoSchedule is not on record yet, so its pool cannot take it over. The pool''s status and other nodes wait for yurtgate-sync to record it; if this lasts, check that it runs.'
        details: {cause: not-recorded, key: "taint gpu:NoSchedule"}

  - name: a recorded taint without a value
    operation: UPDATE
    user: {username: "system:serviceaccount:kube-system:yurt-manager-nodepool-controller"}
    given: {spec: {taints: [{key: gpu, effect: NoSchedule}]}, metadata: {annotations: {yurtgate.io/own-attributes: '{"taints":[{"key":"gpu","value":"","effect":"NoSchedule"}]}'}}}
    change: {metadata: {annotations: {nodepool.openyurt.io/previous-attributes: '{"taints":[{"key":"gpu","value":"pool","effect":"NoSchedule"}]}'}}}

  - name: a taint of another effect
    operation: UPDATE
    user: {username: "system:serviceaccount:kube-system:yurt-manager-nodepool-controller"}
    given: {spec: {taints: [{key: gpu, value: own, effect: NoSchedule}]}}
    change: {metadata: {annotations: {nodepool.openyurt.io/previous-attributes: '{"taints":[{"key":"gpu","value":"own","effect":"NoExecute"}]}'}}}

  - name: the controller records a value
    operation: UPDATE
    user: {username: "system:serviceaccount:yurtgate-system:yurtgate-sync"}
    given: {metadata: {labels: {tier: gold}}}
    change: {metadata: {annotations: {yurtgate.io/own-attributes: '{"labels":{"tier":"gold"}}'}}}

  - name: an administrator erases the record
    operation: UPDATE
    given: {metadata: {annotations: {yurtgate.io/own-attributes: '{"labels":{"tier":"gold"}}'}}}
    change: {metadata: {annotations: {yurtgate.io/own-attributes: null}}}
    violations:
      - message: 'Node n1: only yurtgate-sync changes the annotation yurtgate.io/own-attributes. Leave it as it is.'
        details: {cause: record-changed}

  - name: an administrator repairs an unreadable record
    operation: UPDATE
    given: {metadata: {annotations: {yurtgate.io/own-attributes: "{"}}}
    change: {metadata: {annotations: {yurtgate.io/own-attributes: '{"labels":{"tier":"gold"}}'}}}

  - name: a kubelet forges the record
    operation: UPDATE
    subResource: status
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    change: {metadata: {annotations: {yurtgate.io/own-attributes: '{"labels":{"tier":"gold"}}'}}}
    violations:
      - message: 'Node n1: a kubelet cannot write the annotation yurtgate.io/own-attributes. Leave it as it is.'
        details: {cause: written-by-kubelet, key: yurtgate.io/own-attributes}

  - name: a kubelet registers with claims
    operation: CREATE
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    given: {metadata: {annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"bronze"}}'}}}
    violations:
      - message: 'Node n1: a kubelet cannot write the annotation nodepool.openyurt.io/previous-attributes. Leave it as it is.'
        details: {cause: written-by-kubelet, key: nodepool.openyurt.io/previous-attributes}

  - name: a restore from backup
    operation: CREATE
    given: {metadata: {labels: {tier: bronze}, annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"bronze"}}', yurtgate.io/own-attributes: '{"labels":{"tier":"gold"}}'}}}

  - name: a heartbeat
    operation: UPDATE
    subResource: status
    user: {username: "system:node:n1", groups: ["system:nodes"]}
    given: {metadata: {labels: {tier: bronze}, annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"bronze"}}', yurtgate.io/own-attributes: '{"labels":{"tier":"gold"}}'}}}
    change: {status: {phase: Running}}

  - name: removing a member's claims
    operation: UPDATE
    given: {metadata: {labels: {tier: bronze}, annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"bronze"}}'}}}
    change: {metadata: {annotations: {nodepool.openyurt.io/previous-attributes: null}}}
    violations:
      - message: Node n1 is in pool edge-a, so its annotation nodepool.openyurt.io/previous-attributes must stay, and stay readable. Keep it; it goes when the node is released.
        details: {cause: claims-removed}

  - name: garbling a member's claims
    operation: UPDATE
    given: {metadata: {annotations: {nodepool.openyurt.io/previous-attributes: "{}"}}}
    change: {metadata: {annotations: {nodepool.openyurt.io/previous-attributes: "{"}}}
    violations:
      - message: Node n1 is in pool edge-a, so its annotation nodepool.openyurt.io/previous-attributes must stay, and stay readable. Keep it; it goes when the node is released.
        details: {cause: claims-removed}

  - name: emptying a member's claims
    operation: UPDATE
    given: {metadata: {labels: {tier: bronze}, annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"bronze"}}', yurtgate.io/own-attributes: '{"labels":{"tier":"gold"}}'}}}
    change: {metadata: {annotations: {nodepool.openyurt.io/previous-attributes: "{}"}}}
    violations:
      - message: Node n1 would keep its pool's label tier while nodepool.openyurt.io/previous-attributes stops listing it, and could lose its own value. Leave that annotation as it is.
        details: {cause: claim-dropped, key: "label tier"}

  - name: the pool drops a key
    operation: UPDATE
    user: {username: "system:serviceaccount:kube-system:yurt-manager-nodepool-controller"}
    given: {metadata: {labels: {tier: bronze}, annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"bronze"}}', yurtgate.io/own-attributes: '{"labels":{"tier":"gold"}}'}}}
    change: {metadata: {labels: {tier: null}, annotations: {nodepool.openyurt.io/previous-attributes: "{}"}}}

  - name: the pool drops a key that OpenYurt's webhook puts back
    operation: UPDATE
    user: {username: "system:serviceaccount:kube-system:yurt-manager-nodepool-controller"}
    given: {metadata: {labels: {nodepool.openyurt.io/hostnetwork: "true"}, annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"nodepool.openyurt.io/hostnetwork":"true"}}'}}}
    change: {metadata: {annotations: {nodepool.openyurt.io/previous-attributes: "{}"}}}

  - name: removing a released node's claims before its own value is back
    operation: UPDATE
    given: {metadata: {labels: {tier: bronze, apps.openyurt.io/nodepool: null}, annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"bronze"}}', yurtgate.io/own-attributes: '{"labels":{"tier":"gold"}}'}}}
    change: {metadata: {annotations: {nodepool.openyurt.io/previous-attributes: null}}}
    violations:
      - message: Node n1 would keep its pool's label tier while nodepool.openyurt.io/previous-attributes stops listing it, and could lose its own value. Leave that annotation as it is.
        details: {cause: claim-dropped, key: "label tier"}

  - name: rewriting a released node's claim
    operation: UPDATE
    given: {metadata: {labels: {tier: bronze, apps.openyurt.io/nodepool: null}, annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"bronze"}}', yurtgate.io/own-attributes: '{"labels":{"tier":"gold"}}'}}}
    change: {metadata: {annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"iron"}}'}}}
    violations:
      - message: Node n1 would keep its pool's label tier while nodepool.openyurt.io/previous-attributes stops listing it, and could lose its own value. Leave that annotation as it is.
        details: {cause: claim-dropped, key: "label tier"}

  - name: cleaning a released node by hand
    operation: UPDATE
    given: {metadata: {labels: {tier: bronze, apps.openyurt.io/nodepool: null}, annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"bronze"}}', yurtgate.io/own-attributes: '{"labels":{"tier":"gold"}}'}}}
    change: {metadata: {labels: {tier: gold}, annotations: {nodepool.openyurt.io/previous-attributes: null}}}

  - name: garbling a released node's claims
    operation: UPDATE
    given: {metadata: {labels: {tier: bronze, apps.openyurt.io/nodepool: null}, annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"bronze"}}', yurtgate.io/own-attributes: '{"labels":{"tier":"gold"}}'}}}
    change: {metadata: {annotations: {nodepool.openyurt.io/previous-attributes: "{"}}}
    violations:
      - message: 'Node n1: its annotation nodepool.openyurt.io/previous-attributes must stay readable. Leave it as it is.'
        details: {cause: claims-garbled}

  - name: repairing unreadable claims
    operation: UPDATE
    given: {metadata: {labels: {tier: bronze}, annotations: {nodepool.openyurt.io/previous-attributes: "{", yurtgate.io/own-attributes: '{"labels":{"tier":"gold"}}'}}}
    change: {metadata: {annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"bronze"}}'}}}

  - name: removing a released node's claims
    operation: UPDATE
    given: {metadata: {labels: {tier: bronze, apps.openyurt.io/nodepool: null}, annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"bronze"}}', yurtgate.io/released-from: edge-a}}}
    change: {metadata: {annotations: {nodepool.openyurt.io/previous-attributes: null}}}

  - name: attributes left on a released node
    given: {metadata: {labels: {tier: bronze, apps.openyurt.io/nodepool: null}, annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"bronze"}}', yurtgate.io/released-from: edge-a}}}
    violations:
      - message: Node n1 is in no pool but still carries a pool's attributes. yurtgate-sync cleans released nodes. Otherwise remove what nodepool.openyurt.io/previous-attributes lists and then that annotation.
        details: {attributes: ["label tier"], cause: left-behind}

  - name: empty claims on a released node
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null}, annotations: {yurtgate.io/released-from: edge-a, nodepool.openyurt.io/previous-attributes: "{}"}}}

  - name: unreadable annotations
    given: {metadata: {annotations: {yurtgate.io/own-attributes: '{"labels":["tier"]}', nodepool.openyurt.io/previous-attributes: "not JSON"}}}
    violations:
      - message: Node n1 has an unreadable annotation nodepool.openyurt.io/previous-attributes. Rewrite it as a JSON object of labels, annotations and taints.
        details: {cause: unreadable, key: nodepool.openyurt.io/previous-attributes}
      - message: Node n1 has an unreadable annotation yurtgate.io/own-attributes. Rewrite it as a JSON object of labels, annotations and taints.
        details: {cause: unreadable, key: yurtgate.io/own-attributes}

  - name: a member with a record
    given: {metadata: {labels: {tier: bronze}, annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"bronze"}}', yurtgate.io/own-attributes: '{"labels":{"tier":"gold"}}'}}}

  - name: an exempt pool
    operation: UPDATE
    user: {username: "system:serviceaccount:kube-system:yurt-manager-nodepool-controller"}
    parameters: {exemptions: [{pool: edge-a, reason: "site merger"}]}
    given: {metadata: {labels: {tier: gold}}}
    change: {metadata: {labels: {tier: bronze}, annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"tier":"bronze"}}'}}}

  - name: the pool drops the type label, which OpenYurt 1.4 puts back
    operation: UPDATE
    user: {username: "system:serviceaccount:kube-system:yurt-manager-nodepool-controller"}
    given: {metadata: {labels: {nodepool.openyurt.io/type: edge}, annotations: {nodepool.openyurt.io/previous-attributes: '{"labels":{"nodepool.openyurt.io/type":"edge"}}'}}}
    change: {metadata: {annotations: {nodepool.openyurt.io/previous-attributes: "{}"}}}

  - name: the pool changes the second of two equal taints
    operation: UPDATE
    user: {username: "system:serviceaccount:kube-system:yurt-manager-nodepool-controller"}
    given: {spec: {taints: [{key: k, value: a, effect: NoSchedule}]}, metadata: {annotations: {nodepool.openyurt.io/previous-attributes: '{"taints":[{"key":"k","value":"a","effect":"NoSchedule"},{"key":"k","value":"b","effect":"NoSchedule"}]}'}}}
    change: {metadata: {annotations: {nodepool.openyurt.io/previous-attributes: '{"taints":[{"key":"k","value":"a","effect":"NoSchedule"},{"key":"k","value":"c","effect":"NoSchedule"}]}'}}}
