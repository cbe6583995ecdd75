object:
  apiVersion: v1
  kind: Node
  metadata:
    name: n1
    uid: uid-n1
    labels:
      apps.openyurt.io/nodepool: edge-a
records:
  edge-a:
    format: 1
    pool: {uid: uid-edge-a, storedVersion: v1beta2, type: Edge}
    guarded: true
    count: 1
    sample: [n1]
    members: {n1: {uid: uid-n1}}
    yurthubObserved: true
  cloud-a:
    format: 1
    pool: {uid: uid-cloud-a, storedVersion: v1beta2, type: Cloud}
    guarded: true
    count: 1
    sample: [n1]
    members: {n1: {uid: uid-n1}}
    yurthubObserved: true
cases:
  - name: a cloud node without yurthub
    example: true
    given: {metadata: {labels: {apps.openyurt.io/nodepool: cloud-a}}}
    violations:
      - message: Node n1 in pool cloud-a has no yurthub pod. Drain it, then run yurtgate node convert.
        details: {cause: no-yurthub}

  - name: a converted edge node
    example: true
    given: {metadata: {labels: {openyurt.io/is-edge-worker: "true"}}, status: {conditions: [{type: YurtNodeConversionFailed, status: "False", reason: Converted}]}}

  - name: a cloud node with its pod
    records: {cloud-a: {members: {n1: {yurthub: cloud}}}}
    given: {metadata: {labels: {apps.openyurt.io/nodepool: cloud-a}}}

  - name: a cloud node joined by yurtadm
    given: {metadata: {labels: {apps.openyurt.io/nodepool: cloud-a, openyurt.io/is-edge-worker: "false"}}}

  - name: pods were not looked for
    records: {cloud-a: {yurthubObserved: false}}
    given: {metadata: {labels: {apps.openyurt.io/nodepool: cloud-a}}}

  - name: a pool too large to list
    records: {cloud-a: {members: null, countOnly: true}}
    given: {metadata: {labels: {apps.openyurt.io/nodepool: cloud-a}}}

  - name: an edge member that was never converted
    given: {metadata: {labels: {openyurt.io/is-edge-worker: "false"}}}
    violations:
      - message: Node n1 is in the Edge pool edge-a but is not an edge worker and is not being converted. Drain it, then run yurtgate node convert.
        details: {cause: not-converted}

  - name: a conversion under way
    given: {status: {conditions: [{type: YurtNodeConversionFailed, status: "False", reason: Converting}]}}

  - name: a failed conversion
    given: {status: {conditions: [{type: YurtNodeConversionFailed, status: "True", reason: ConvertFailed}]}}
    violations:
      - message: Node n1 reports ConvertFailed. Read the log of its conversion Job and fix the cause. Then drain the node and delete the Job to try again.
        details: {cause: conversion-failed, reason: ConvertFailed}

  - name: a failed revert
    given: {metadata: {labels: {apps.openyurt.io/nodepool: null, openyurt.io/is-edge-worker: "true"}, annotations: {yurtgate.io/released-from: edge-a}}, status: {conditions: [{type: YurtNodeConversionFailed, status: "True", reason: RevertFailed}]}}
    violations:
      - message: Node n1 reports RevertFailed. Read the log of its conversion Job and fix the cause. Then drain the node and delete the Job to try again.
        details: {cause: conversion-failed, reason: RevertFailed}

  - name: edge mode in a Cloud pool
    records: {cloud-a: {members: {n1: {yurthub: edge}}}}
    given: {metadata: {labels: {apps.openyurt.io/nodepool: cloud-a, openyurt.io/is-edge-worker: "false"}}}
    violations:
      - message: Node n1 runs yurthub with --working-mode=edge, but pool cloud-a needs cloud. Drain it, reset the host and join again with that node type.
        details: {cause: wrong-mode, expected: cloud, mode: edge}

  - name: edge mode on a control-plane node
    records: {cloud-a: {members: {n1: {yurthub: edge}}}}
    given: {metadata: {labels: {apps.openyurt.io/nodepool: cloud-a, openyurt.io/is-edge-worker: "false", node-role.kubernetes.io/control-plane: ""}}}
    violations:
      - message: "Node n1 runs yurthub with --working-mode=edge, but pool cloud-a needs cloud. It is a control-plane node: never delete or reset it. Leave it as it is, or exempt it."
        details: {cause: wrong-mode, expected: cloud, mode: edge}

  - name: cloud mode in an Edge pool
    records: {edge-a: {members: {n1: {yurthub: cloud}}}}
    given: {metadata: {labels: {openyurt.io/is-edge-worker: "true"}}}
    violations:
      - message: Node n1 runs yurthub with --working-mode=cloud, but pool edge-a needs edge. Drain it, reset the host and join again with that node type.
        details: {cause: wrong-mode, expected: edge, mode: cloud}

  - name: a required pod is missing
    parameters: {requirePod: true}
    given: {metadata: {labels: {openyurt.io/is-edge-worker: "true"}}}
    violations:
      - message: Node n1 in pool edge-a has no yurthub pod. Drain it, then run yurtgate node convert.
        details: {cause: no-yurthub}

  - name: a required pod is there
    parameters: {requirePod: true}
    records: {edge-a: {members: {n1: {yurthub: edge}}}}
    given: {metadata: {labels: {openyurt.io/is-edge-worker: "true"}}}

  - name: a request
    operation: UPDATE
    given: {status: {conditions: [{type: YurtNodeConversionFailed, status: "True", reason: ConvertFailed}]}}
    change: {spec: {unschedulable: true}}

  - name: an exempt pool
    parameters: {exemptions: [{pool: cloud-a, reason: "site merger"}]}
    given: {metadata: {labels: {apps.openyurt.io/nodepool: cloud-a}}}

  - name: a control-plane node in an Edge pool is not to be converted
    parameters: {requirePod: true}
    given: {metadata: {labels: {openyurt.io/is-edge-worker: null, node-role.kubernetes.io/control-plane: ""}}}
