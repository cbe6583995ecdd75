object:
  apiVersion: example.com/v1
  kind: Machine
  metadata:
    name: m1
  spec:
    image: debian-12
constraint:
  apiVersion: constraints.gatekeeper.sh/v1beta1
  kind: YurtgateImmutableFields
  metadata:
    name: machine-fields
  spec:
    match:
      kinds: [{apiGroups: [example.com], kinds: [Machine]}, {apiGroups: [apps.openyurt.io], kinds: [NodePool]}]
    parameters:
      fields: [{path: spec.image}]
cases:
  - name: resizing a disk
    example: true
    operation: UPDATE
    parameters: {fields: [{path: "spec.disks[name=*].size", compare: quantity}]}
    given: {spec: {disks: [{name: root, size: "8Gi"}]}}
    change: {spec: {disks: [{name: data, size: "1Ti"}, {name: root, size: "9Gi"}]}}
    violations:
      - message: 'Machine m1: spec.disks[name=root].size cannot be changed, added or removed. Keep it as stored, or create a new object.'
        details: {cause: field-changed, key: "spec.disks[name=root].size", mode: fixed}

  - name: adding a disk and respelling a size
    example: true
    operation: UPDATE
    parameters: {fields: [{path: "spec.disks[name=*].size", compare: quantity}]}
    given: {spec: {disks: [{name: root, size: "1024Gi"}]}}
    change: {spec: {disks: [{name: data, size: "1Gi"}, {name: root, size: "1Ti"}]}}

  - name: a change
    operation: UPDATE
    change: {spec: {image: debian-13}}
    violations:
      - message: 'Machine m1: spec.image cannot be changed, added or removed. Keep it as stored, or create a new object.'
        details: {cause: field-changed, key: spec.image, mode: fixed}

  - name: another field
    operation: UPDATE
    change: {spec: {tags: [x]}}

  - name: removing the parent
    operation: UPDATE
    change: {spec: null}
    violations:
      - message: 'Machine m1: spec.image cannot be changed, added or removed. Keep it as stored, or create a new object.'
        details: {cause: field-changed, key: spec.image, mode: fixed}

  - name: adding an optional field
    operation: UPDATE
    parameters: {fields: [{path: spec.zone}]}
    change: {spec: {zone: a}}
    violations:
      - message: 'Machine m1: spec.zone cannot be changed, added or removed. Keep it as stored, or create a new object.'
        details: {cause: field-changed, key: spec.zone, mode: fixed}

  - name: false is a value
    operation: UPDATE
    parameters: {fields: [{path: spec.spot}]}
    given: {spec: {spot: false}}
    change: {spec: {spot: null}}
    violations:
      - message: 'Machine m1: spec.spot cannot be changed, added or removed. Keep it as stored, or create a new object.'
        details: {cause: field-changed, key: spec.spot, mode: fixed}

  - name: setting once
    operation: UPDATE
    parameters: {fields: [{path: spec.id, mode: setOnce}]}
    change: {spec: {id: i-1}}

  - name: setting twice
    operation: UPDATE
    parameters: {fields: [{path: spec.id, mode: setOnce}]}
    given: {spec: {id: i-1}}
    change: {spec: {id: i-2}}
    violations:
      - message: 'Machine m1: spec.id is already set and cannot change. Keep it as stored, or create a new object.'
        details: {cause: field-changed, key: spec.id, mode: setOnce}

  - name: unsetting
    operation: UPDATE
    parameters: {fields: [{path: spec.id, mode: setOnce}]}
    given: {spec: {id: i-1}}
    change: {spec: {id: null}}
    violations:
      - message: 'Machine m1: spec.id is already set and cannot change. Keep it as stored, or create a new object.'
        details: {cause: field-changed, key: spec.id, mode: setOnce}

  - name: a default appears
    operation: UPDATE
    parameters: {fields: [{path: spec.tenancy, default: shared}]}
    change: {spec: {tenancy: shared}}

  - name: zero values appear
    operation: UPDATE
    parameters: {fields: [{path: spec.endpoint, emptyIsAbsent: true}]}
    change: {spec: {endpoint: {host: "", port: 0}}}

  - name: reordering a set
    operation: UPDATE
    parameters: {fields: [{path: spec.groups, compare: set}]}
    given: {spec: {groups: [a, b]}}
    change: {spec: {groups: [b, a]}}

  - name: appending
    operation: UPDATE
    parameters: {fields: [{path: spec.groups, mode: appendOnly}]}
    given: {spec: {groups: [a]}}
    change: {spec: {groups: [a, b]}}

  - name: prepending
    operation: UPDATE
    parameters: {fields: [{path: spec.groups, mode: appendOnly}]}
    given: {spec: {groups: [a]}}
    change: {spec: {groups: [b, a]}}
    violations:
      - message: 'Machine m1: spec.groups can only be added to. Keep the items that it has, or create a new object.'
        details: {cause: field-changed, key: spec.groups, mode: appendOnly}

  - name: an odd key
    operation: UPDATE
    parameters: {fields: [{path: 'metadata.labels["example.com/site"]'}]}
    given: {metadata: {labels: {example.com/site: a}}}
    change: {metadata: {labels: {example.com/site: b}}}
    violations:
      - message: 'Machine m1: metadata.labels["example.com/site"] cannot be changed, added or removed. Keep it as stored, or create a new object.'
        details: {cause: field-changed, key: 'metadata.labels["example.com/site"]', mode: fixed}

  - name: a NodePool in v1alpha1
    operation: UPDATE
    parameters: {fields: [{path: spec.labels.site}]}
    given: {apiVersion: apps.openyurt.io/v1alpha1, kind: NodePool, spec: {image: null, labels: {site: a}}}
    change: {spec: {labels: {site: b}}}
    violations:
      - message: 'NodePool m1: spec.labels.site cannot be changed, added or removed. Keep it as stored, or create a new object.'
        details: {cause: field-changed, key: spec.labels.site, mode: fixed}

  - name: a NodePool in v1beta1
    operation: UPDATE
    parameters: {fields: [{path: spec.labels.site}]}
    given: {apiVersion: apps.openyurt.io/v1beta1, kind: NodePool, spec: {image: null, labels: {site: a}}}
    change: {spec: {labels: {site: b}}}
    violations:
      - message: 'NodePool m1: spec.labels.site cannot be changed, added or removed. Keep it as stored, or create a new object.'
        details: {cause: field-changed, key: spec.labels.site, mode: fixed}

  - name: a NodePool in v1beta2
    operation: UPDATE
    parameters: {fields: [{path: spec.labels.site}]}
    given: {apiVersion: apps.openyurt.io/v1beta2, kind: NodePool, spec: {image: null, labels: {site: a}}}
    change: {spec: {labels: {site: b}}}
    violations:
      - message: 'NodePool m1: spec.labels.site cannot be changed, added or removed. Keep it as stored, or create a new object.'
        details: {cause: field-changed, key: spec.labels.site, mode: fixed}

  - name: the topology controller's dry run
    operation: UPDATE
    dryRun: true
    parameters: {clusterAPIDryRun: true}
    change: {metadata: {annotations: {topology.cluster.x-k8s.io/dry-run: ""}}, spec: {image: debian-13}}

  - name: its annotation on a real write
    operation: UPDATE
    parameters: {clusterAPIDryRun: true}
    change: {metadata: {annotations: {topology.cluster.x-k8s.io/dry-run: ""}}, spec: {image: debian-13}}
    violations:
      - message: 'Machine m1: spec.image cannot be changed, added or removed. Keep it as stored, or create a new object.'
        details: {cause: field-changed, key: spec.image, mode: fixed}

  - name: another dry run
    operation: UPDATE
    dryRun: true
    parameters: {clusterAPIDryRun: true}
    change: {spec: {image: debian-13}}
    violations:
      - message: 'Machine m1: spec.image cannot be changed, added or removed. Keep it as stored, or create a new object.'
        details: {cause: field-changed, key: spec.image, mode: fixed}

  - name: empty values inside a fixed parent
    operation: UPDATE
    parameters: {fields: [{path: spec, emptyIsAbsent: true}]}
    change: {spec: {tags: [], template: {metadata: {}}}}

  - name: a create
    operation: CREATE

  - name: a deletion
    operation: DELETE

  - name: an audit

  - name: an exempt user
    operation: UPDATE
    parameters: {exemptions: [{user: kubernetes-admin, reason: "site merger"}]}
    change: {spec: {image: debian-13}}
