# kubectl get nodepools,nodes,nodepoolmemberships -o yaml, shortened.
apiVersion: v1
kind: List
items:
- apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    name: lab
    uid: 9128c40a-c990-5a4a-8bed-dc6f5a728cc5
    labels: {nodepool.openyurt.io/type: edge}
  spec:
    type: Edge
- apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    name: store-lyon
    uid: 09285557-2956-5c20-a74d-8d52b2dbf3ba
    labels: {nodepool.openyurt.io/type: edge}
  spec:
    type: Edge
    labels: {"example.com/site": "store"}
- apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    name: warehouse
    uid: d1996e08-9697-5d9d-84d0-fc07aaa4cba5
    labels: {nodepool.openyurt.io/type: edge}
  spec:
    type: Edge
    labels: {"example.com/site": "warehouse", "example.com/cold": "true"}
- apiVersion: v1
  kind: Node
  metadata:
    name: lyon-till-1
    uid: 191c038a-ef4e-5b5b-823d-1645818d52b6
    labels:
      apps.openyurt.io/nodepool: store-lyon
      openyurt.io/is-edge-worker: "true"
      example.com/site: store
    annotations:
      nodepool.openyurt.io/previous-attributes: '{"labels":{"example.com/site":"store"}}'
- apiVersion: v1
  kind: Node
  metadata:
    name: freezer-1
    uid: 100bf475-b41d-5515-8d7c-a5b37f088a20
    labels:
      apps.openyurt.io/nodepool: warehouse
      openyurt.io/is-edge-worker: "true"
      example.com/site: warehouse
      example.com/cold: "true"
    annotations:
      nodepool.openyurt.io/previous-attributes: '{"labels":{"example.com/cold":"true","example.com/site":"warehouse"}}'
- apiVersion: v1
  kind: Node
  metadata:
    name: freezer-2
    uid: 4ae9009f-997b-5a67-9480-804acf887093
    labels:
      apps.openyurt.io/nodepool: warehouse
      openyurt.io/is-edge-worker: "true"
      example.com/site: warehouse
      example.com/cold: "true"
    annotations:
      nodepool.openyurt.io/previous-attributes: '{"labels":{"example.com/cold":"true","example.com/site":"warehouse"}}'
- apiVersion: yurtgate.io/v1alpha1
  kind: NodePoolMembership
  metadata:
    name: lab
  spec:
    count: 0
    format: 1
    guarded: true
    pool:
      storedVersion: v1beta2
      type: Edge
      uid: 9128c40a-c990-5a4a-8bed-dc6f5a728cc5
- apiVersion: yurtgate.io/v1alpha1
  kind: NodePoolMembership
  metadata:
    name: store-lyon
  spec:
    count: 1
    format: 1
    guarded: true
    members:
      lyon-till-1:
        uid: 191c038a-ef4e-5b5b-823d-1645818d52b6
    pool:
      claimBytes: 79
      claims:
      - label example.com/site
      storedVersion: v1beta2
      type: Edge
      uid: 09285557-2956-5c20-a74d-8d52b2dbf3ba
    sample:
    - lyon-till-1
- apiVersion: yurtgate.io/v1alpha1
  kind: NodePoolMembership
  metadata:
    name: warehouse
  spec:
    count: 2
    format: 1
    guarded: true
    members:
      freezer-1:
        uid: 100bf475-b41d-5515-8d7c-a5b37f088a20
      freezer-2:
        uid: 4ae9009f-997b-5a67-9480-804acf887093
    pool:
      claimBytes: 109
      claims:
      - label example.com/cold
      - label example.com/site
      storedVersion: v1beta2
      type: Edge
      uid: d1996e08-9697-5d9d-84d0-fc07aaa4cba5
    sample:
    - freezer-1
    - freezer-2
