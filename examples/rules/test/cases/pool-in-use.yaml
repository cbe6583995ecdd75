object:
  apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata: {name: store-berlin}
  spec: {type: Edge}
inventory:
  - apiVersion: apps.openyurt.io/v1beta1
    kind: YurtAppSet
    metadata: {namespace: retail, name: checkout}
    spec: {pools: [store-berlin, store-lyon]}
cases:
  - name: deleting a pool that is named
    operation: DELETE
    violations:
      - message: NodePool store-berlin cannot be deleted, since the YurtAppSet retail/checkout names it. Take it out of that spec.pools first.
        details: {cause: named, key: retail/checkout}

  - name: deleting another pool
    operation: DELETE
    given: {metadata: {name: store-porto}}

  - name: a cluster without YurtAppSets
    operation: DELETE
    inventory: []

  - name: editing a pool that is named
    operation: UPDATE
    change: {spec: {labels: {tier: gold}}}

  - name: an exempt pool
    operation: DELETE
    parameters: {exemptions: [{pool: store-berlin, reason: The site is closing.}]}
