# kubectl get nodepools,nodes,nodepoolmemberships -o yaml, shortened.
apiVersion: v1
kind: List
items:
- apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    name: lab
    uid: 30ee9b82-c8bc-55ae-b8dd-a196c60bbda9
    labels: {nodepool.openyurt.io/type: edge}
  spec:
    type: Edge
- apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    name: store-berlin
    uid: 2e68e92d-fdf6-5f95-9be0-e4dc45b195eb
    labels: {nodepool.openyurt.io/type: edge}
  spec:
    type: Edge
    labels: {"example.com/site": "store"}
- apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    name: warehouse
    uid: 8948893a-0a1b-55ca-9549-d0fee264ad0b
    labels: {nodepool.openyurt.io/type: edge}
  spec:
    type: Edge
    labels: {"example.com/site": "warehouse"}
- apiVersion: v1
  kind: Node
  metadata:
    name: bench-1
    uid: 65c16fa5-372f-540e-993a-054e8afcdc3c
    labels:
      apps.openyurt.io/nodepool: lab
      openyurt.io/is-edge-worker: "true"
- apiVersion: v1
  kind: Node
  metadata:
    name: berlin-till-1
    uid: dbd78eb1-47dd-5ee4-b36e-d74f09285a0d
    labels:
      apps.openyurt.io/nodepool: store-berlin
      openyurt.io/is-edge-worker: "true"
      example.com/site: store
    annotations:
      nodepool.openyurt.io/previous-attributes: '{"labels":{"example.com/site":"store"}}'
- apiVersion: v1
  kind: Node
  metadata:
    name: berlin-till-2
    uid: d53c14b7-81c8-5595-a9c5-c911571d169b
    labels:
      apps.openyurt.io/nodepool: store-berlin
      openyurt.io/is-edge-worker: "true"
      example.com/site: store
    annotations:
      nodepool.openyurt.io/previous-attributes: '{"labels":{"example.com/site":"store"}}'
- apiVersion: v1
  kind: Node
  metadata:
    name: dock-1
    uid: 0d93af3a-4d22-5a0e-a588-9177a6b3d318
    labels:
      apps.openyurt.io/nodepool: warehouse
      openyurt.io/is-edge-worker: "true"
      example.com/site: warehouse
    annotations:
      nodepool.openyurt.io/previous-attributes: '{"labels":{"example.com/site":"warehouse"}}'
- apiVersion: yurtgate.io/v1alpha1
  kind: NodePoolMembership
  metadata:
    name: lab
  spec:
    count: 1
    format: 1
    guarded: true
    members:
      bench-1:
        uid: 65c16fa5-372f-540e-993a-054e8afcdc3c
    pool:
      storedVersion: v1beta2
      type: Edge
      uid: 30ee9b82-c8bc-55ae-b8dd-a196c60bbda9
    sample:
    - bench-1
- apiVersion: yurtgate.io/v1alpha1
  kind: NodePoolMembership
  metadata:
    name: store-berlin
  spec:
    count: 2
    format: 1
    guarded: true
    members:
      berlin-till-1:
        uid: dbd78eb1-47dd-5ee4-b36e-d74f09285a0d
      berlin-till-2:
        uid: d53c14b7-81c8-5595-a9c5-c911571d169b
    pool:
      claimBytes: 79
      claims:
      - label example.com/site
      storedVersion: v1beta2
      type: Edge
      uid: 2e68e92d-fdf6-5f95-9be0-e4dc45b195eb
    sample:
    - berlin-till-1
    - berlin-till-2
- apiVersion: yurtgate.io/v1alpha1
  kind: NodePoolMembership
  metadata:
    name: warehouse
  spec:
    count: 1
    format: 1
    guarded: true
    members:
      dock-1:
        uid: 0d93af3a-4d22-5a0e-a588-9177a6b3d318
    pool:
      claimBytes: 83
      claims:
      - label example.com/site
      storedVersion: v1beta2
      type: Edge
      uid: 8948893a-0a1b-55ca-9549-d0fee264ad0b
    sample:
    - dock-1
