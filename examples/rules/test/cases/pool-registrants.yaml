object:
  apiVersion: v1
  kind: Node
  metadata:
    name: lyon-till-1
    labels: {apps.openyurt.io/nodepool: store-berlin}
records:
  store-berlin:
    format: 1
    pool: {storedVersion: v1beta2, type: Edge}
cases:
  - name: another site's kubelet
    operation: CREATE
    user: &stranger {username: "system:node:lyon-till-1", groups: ["system:nodes"]}
    violations:
      - message: >-
          Node lyon-till-1 cannot join pool store-berlin, since system:node:lyon-till-1 may not put nodes there.
          Join the node's own pool, or ask the policy team.

  - name: the site's own kubelet
    operation: CREATE
    given: {metadata: {name: berlin-till-1.example.com}}
    user: {username: "system:node:berlin-till-1.example.com", groups: ["system:nodes"]}

  - name: an installer
    operation: CREATE
    user: {username: installer, groups: [site-installers]}

  - name: a pool that is not listed
    operation: CREATE
    given: {metadata: {labels: {apps.openyurt.io/nodepool: store-lyon}}}
    user: *stranger

  - name: a member's kubelet restarts
    operation: CREATE
    records: {store-berlin: {count: 1, members: {lyon-till-1: {}}}}
    user: *stranger

  - name: an exempt node
    operation: CREATE
    user: *stranger
    parameters: {exemptions: [{node: lyon-till-1, reason: It is on loan.}]}
