object:
  apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    name: store-berlin
    labels:
      example.com/region: north
records:
  store-berlin: {format: 1, pool: {storedVersion: v1beta2, type: Edge, labels: {example.com/region: north}}, guarded: true, count: 1}
  store-lyon: {format: 1, pool: {storedVersion: v1beta2, type: Edge, labels: {example.com/region: south}}, guarded: true, count: 0}
cases:
  - name: a contractor edits a pool of its region
    example: true
    operation: UPDATE
    user: &north {username: installer, groups: [contractor-north]}
    change: &edit {spec: {labels: {tier: front}}}

  - name: another contractor edits it
    example: true
    operation: UPDATE
    user: &south {username: installer, groups: [contractor-south]}
    change: *edit
    violations: &not-the-souths
      - message: NodePool store-berlin is outside your regions (south), or would be after this. Keep its label example.com/region at one of them, or ask its owner.

  - name: that contractor takes it over
    operation: UPDATE
    user: *south
    change: {metadata: {labels: {example.com/region: south}}}
    violations: *not-the-souths

  - name: that contractor deletes it
    operation: DELETE
    user: *south
    violations: *not-the-souths

  - name: a contractor creates a pool of no region
    operation: CREATE
    user: *south
    given: {metadata: {labels: null}}
    violations: *not-the-souths

  - name: an administrator edits it
    operation: UPDATE
    change: *edit

  - name: an exempt pool
    operation: UPDATE
    user: *south
    change: *edit
    parameters: {exemptions: [{pool: store-berlin, group: contractor-south, reason: They stand in during August}]}

  - name: a contractor cordons a node of its region
    operation: UPDATE
    user: *north
    given: &node {apiVersion: v1, kind: Node, metadata: {name: berlin-1, labels: {example.com/region: null, apps.openyurt.io/nodepool: store-berlin}}}
    change: &cordon {spec: {unschedulable: true}}

  - name: another contractor cordons it
    example: true
    operation: UPDATE
    user: *south
    given: *node
    change: *cordon
    violations: &foreign-node
      - message: Node berlin-1 is in no pool of your regions (south), or would leave them. Ask the owner of its region.

  - name: that contractor pulls it into its own pool
    operation: UPDATE
    user: *south
    given: *node
    change: &into-lyon {metadata: {labels: {apps.openyurt.io/nodepool: store-lyon}}}
    violations: *foreign-node

  - name: a contractor puts a free node into its own pool
    operation: UPDATE
    user: *south
    given: &free {apiVersion: v1, kind: Node, metadata: {name: berlin-1, labels: null}}
    change: *into-lyon

  - name: a contractor cordons a free node
    operation: UPDATE
    user: *south
    given: *free
    change: *cordon
    violations: *foreign-node
