object:
  apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    name: edge-a
    uid: uid-edge-a
  spec:
    type: Edge
cases:
  - name: a pool that would relabel its nodes
    example: true
    operation: CREATE
    given: {spec: {labels: {apps.openyurt.io/nodepool: edge-b}}}
    violations:
      - message: 'NodePool edge-a: spec.labels has the reserved key "apps.openyurt.io/nodepool", which overwrites that of its nodes. Do not add it. Dropping it later deletes theirs, so see the rule page first.'
        details: {cause: reserved-key, key: "spec.labels[apps.openyurt.io/nodepool]"}

  - name: a pool with attributes
    example: true
    operation: CREATE
    given: {spec: {labels: {example.com/site: berlin}, annotations: {Example.com/Note: "any text"}, taints: [{key: gpu, value: own, effect: NoSchedule}, {key: gpu, value: own, effect: NoExecute}]}}

  - name: no spec
    operation: CREATE
    given: {spec: null}

  - name: an unknown type
    operation: CREATE
    given: {spec: {type: edge}}
    violations:
      - message: 'NodePool edge-a: spec.type is "edge". Create the pool as Edge or Cloud.'
        details: {cause: bad-type, key: spec.type}

  - name: Cloud with hostNetwork
    operation: CREATE
    given: {spec: {type: Cloud, hostNetwork: true}}
    violations:
      - message: 'NodePool edge-a: a Cloud pool cannot have hostNetwork. Create the pool without it, or as Edge.'
        details: {cause: cloud-host-network, key: spec.hostNetwork}

  - name: Cloud with hostNetwork in v1beta1
    operation: CREATE
    given: {apiVersion: apps.openyurt.io/v1beta1, spec: {type: Cloud, hostNetwork: true}}
    violations:
      - message: 'NodePool edge-a: a Cloud pool cannot have hostNetwork. Create the pool without it, or as Edge.'
        details: {cause: cloud-host-network, key: spec.hostNetwork}

  - name: Cloud with hostNetwork in v1alpha1
    operation: CREATE
    given: {apiVersion: apps.openyurt.io/v1alpha1, spec: {type: Cloud}, metadata: {annotations: {nodepool.openyurt.io/hostnetwork: "True"}}}
    violations:
      - message: 'NodePool edge-a: a Cloud pool cannot have hostNetwork. Create the pool without it, or as Edge.'
        details: {cause: cloud-host-network, key: spec.hostNetwork}

  - name: Cloud with a leftover annotation in v1beta2
    operation: CREATE
    given: {spec: {type: Cloud}, metadata: {annotations: {nodepool.openyurt.io/hostnetwork: "true"}}}

  - name: an unknown strategy
    operation: CREATE
    given: {spec: {leaderElectionStrategy: oldest}}
    violations:
      - message: 'NodePool edge-a: spec.leaderElectionStrategy is "oldest". Use random or mark.'
        details: {cause: bad-strategy, key: spec.leaderElectionStrategy}

  - name: a name that is too long
    operation: CREATE
    given: {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
    violations:
      - message: 'NodePool aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa: its name is not a valid label value, so no node could join. Create a pool with a name of at most 63 characters.'
        details: {cause: bad-name, key: metadata.name}

  - name: bad labels
    operation: CREATE
    given: {spec: {labels: {a/b/c: x, site: "New York"}}}
    violations:
      - message: 'NodePool edge-a: spec.labels gives "site" the bad value "New York". Use a string of at most 63 letters, digits and inner "-_.".'
        details: {cause: bad-value, key: "spec.labels[site]"}
      - message: 'NodePool edge-a: spec.labels has the bad key "a/b/c". Use [dns.prefix/]name, the name of at most 63 letters, digits and inner "-_.".'
        details: {cause: bad-key, key: "spec.labels[a/b/c]"}

  - name: bad annotations
    operation: CREATE
    given: {spec: {annotations: {"no spaces": x, port: 8080, yurtgate.io/own-attributes: "{}"}}}
    violations:
      - message: 'NodePool edge-a: spec.annotations gives "port" a value that is not a string. Quote it.'
        details: {cause: not-a-string, key: "spec.annotations[port]"}
      - message: 'NodePool edge-a: spec.annotations has the bad key "no spaces". Use [dns.prefix/]name, the name of at most 63 letters, digits and inner "-_.".'
        details: {cause: bad-key, key: "spec.annotations[no spaces]"}
      - message: 'NodePool edge-a: spec.annotations has the reserved key "yurtgate.io/own-attributes", which overwrites that of its nodes. Do not add it. Dropping it later deletes theirs, so see the rule page first.'
        details: {cause: reserved-key, key: "spec.annotations[yurtgate.io/own-attributes]"}

  - name: bad taints
    operation: CREATE
    given: {spec: {taints: [{key: gpu, value: own, effect: Sometimes}, {key: disk, value: "a b", effect: NoSchedule}, {key: kubernetes.io/hostname, value: own, effect: NoSchedule}]}}
    violations:
      - message: 'NodePool edge-a: spec.taints gives "disk" the bad value "a b". Use a string of at most 63 letters, digits and inner "-_.".'
        details: {cause: bad-value, key: "spec.taints[disk]"}
      - message: 'NodePool edge-a: spec.taints gives "gpu" the effect "Sometimes". Use NoSchedule, PreferNoSchedule or NoExecute.'
        details: {cause: bad-effect, key: "gpu:Sometimes"}
      - message: 'NodePool edge-a: spec.taints has the reserved key "kubernetes.io/hostname", which overwrites that of its nodes. Do not add it. Dropping it later deletes theirs, so see the rule page first.'
        details: {cause: reserved-key, key: "spec.taints[kubernetes.io/hostname]"}

  - name: attributes written as kubectl's arguments
    operation: CREATE
    given: {spec: {labels: site=berlin, taints: ["gpu=own:NoSchedule"]}}
    violations:
      - message: 'NodePool edge-a: spec.labels has the wrong shape. Write labels and annotations as mappings, and taints as a list of key, value and effect.'
        details: {cause: bad-shape, key: spec.labels}
      - message: 'NodePool edge-a: spec.taints has the wrong shape. Write labels and annotations as mappings, and taints as a list of key, value and effect.'
        details: {cause: bad-shape, key: spec.taints}

  - name: a duplicate taint
    operation: CREATE
    given: {spec: {taints: [{key: gpu, value: own, effect: NoSchedule}, {key: gpu, value: other, effect: NoSchedule}]}}
    violations:
      - message: 'NodePool edge-a: spec.taints has "gpu" with effect NoSchedule more than once. Keep one.'
        details: {cause: duplicate-taint, key: "gpu:NoSchedule"}

  - name: a value that Flux would act on
    operation: CREATE
    given: {spec: {labels: {site: "field is immutable"}}}
    violations:
      - message: 'NodePool edge-a: spec.labels gives "site" the bad value "field is-immutable". Use a string of at most 63 letters, digits and inner "-_.".'
        details: {cause: bad-value, key: "spec.labels[site]"}

  - name: a custom pool label
    operation: CREATE
    parameters: {poolLabel: example.com/site}
    given: {spec: {labels: {example.com/site: b}}}
    violations:
      - message: 'NodePool edge-a: spec.labels has the reserved key "example.com/site", which overwrites that of its nodes. Do not add it. Dropping it later deletes theirs, so see the rule page first.'
        details: {cause: reserved-key, key: "spec.labels[example.com/site]"}

  - name: editing an invalid pool
    operation: UPDATE
    given: {spec: {type: Cloud, hostNetwork: true}}
    change: {spec: {labels: {site: x}}}

  - name: adding a fault to an invalid pool
    operation: UPDATE
    given: {spec: {labels: {"a b": x}}}
    change: {spec: {labels: {"c d": x}}}
    violations:
      - message: 'NodePool edge-a: spec.labels has the bad key "c d". Use [dns.prefix/]name, the name of at most 63 letters, digits and inner "-_.".'
        details: {cause: bad-key, key: "spec.labels[c d]"}

  - name: changing a reserved key's value
    operation: UPDATE
    given: {spec: {labels: {openyurt.io/is-edge-worker: "true"}}}
    change: {spec: {labels: {openyurt.io/is-edge-worker: "false"}}}
    violations:
      - message: 'NodePool edge-a: spec.labels has the reserved key "openyurt.io/is-edge-worker", which overwrites that of its nodes. Do not add it. Dropping it later deletes theirs, so see the rule page first.'
        details: {cause: reserved-key, key: "spec.labels[openyurt.io/is-edge-worker]"}

  - name: repairing one of two faults
    operation: UPDATE
    given: {spec: {labels: {"a b": x, "c d": x}}}
    change: {spec: {labels: {"a b": null}}}

  - name: deleting an invalid pool
    operation: DELETE
    given: {spec: {type: Fog}}

  - name: an invalid pool
    given: {apiVersion: apps.openyurt.io/v1beta1, spec: {type: Fog}}
    violations:
      - message: 'NodePool edge-a: spec.type is "Fog". Create the pool as Edge or Cloud.'
        details: {cause: bad-type, key: spec.type}

  - name: a valid pool
    given: {apiVersion: apps.openyurt.io/v1alpha1}

  - name: an exempt pool
    operation: CREATE
    parameters: {exemptions: [{pool: edge-a, reason: "site merger"}]}
    given: {spec: {type: Fog}}
