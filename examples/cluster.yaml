# A retailer's fleet, as `kubectl get nodepools,nodes -o yaml` prints it, with shortened statuses and six faults.
apiVersion: v1
kind: List
items:
- apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    labels:
      nodepool.openyurt.io/type: cloud
    name: datacenter
    uid: 295ad660-f1c1-426c-8d73-91b1ca0d9132
  spec:
    leaderElectionStrategy: random
    leaderReplicas: 1
    type: Cloud
- apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    labels:
      nodepool.openyurt.io/type: edge
    name: store-berlin
    uid: c40003b0-5311-4a9d-bf8a-928c48f06dbd
  spec:
    interConnectivity: true
    leaderElectionStrategy: random
    leaderReplicas: 1
    type: Edge
- apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    labels:
      nodepool.openyurt.io/type: cloud
    name: store-lyon
    uid: 217b3a2b-f506-4813-9d64-49a36e765835
  spec:
    leaderElectionStrategy: random
    leaderReplicas: 1
    type: Edge
- apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    labels:
      nodepool.openyurt.io/type: edge
    name: warehouse-gdansk
    uid: 419ea314-0a64-4913-bdca-259b7b028573
  spec:
    labels:
      example.com/site: Gdansk Port
    leaderElectionStrategy: random
    leaderReplicas: 1
    type: Edge
- apiVersion: v1
  kind: Node
  metadata:
    labels:
      kubernetes.io/arch: amd64
      kubernetes.io/hostname: control-plane-1
      kubernetes.io/os: linux
      node-role.kubernetes.io/control-plane: ""
      openyurt.io/is-edge-worker: "false"
    name: control-plane-1
    uid: 5547598b-9321-4784-b561-f7e1abe25d6f
  spec: {}
  status:
    conditions:
    - reason: KubeletReady
      status: "True"
      type: Ready
- apiVersion: v1
  kind: Node
  metadata:
    labels:
      apps.openyurt.io/nodepool: datacenter
      kubernetes.io/arch: amd64
      kubernetes.io/hostname: dc-worker-1
      kubernetes.io/os: linux
      openyurt.io/is-edge-worker: "false"
    name: dc-worker-1
    uid: aa4a3ae6-d8fa-49d6-ad7b-f99a46e11fbf
  spec: {}
  status:
    conditions:
    - reason: KubeletReady
      status: "True"
      type: Ready
- apiVersion: v1
  kind: Node
  metadata:
    labels:
      apps.openyurt.io/nodepool: store-berlin
      kubernetes.io/arch: arm64
      kubernetes.io/hostname: berlin-till-1
      kubernetes.io/os: linux
      openyurt.io/is-edge-worker: "true"
    name: berlin-till-1
    uid: c185daa9-6888-4c55-ba2c-58a04afb3c26
  spec: {}
  status:
    conditions:
    - reason: KubeletReady
      status: "True"
      type: Ready
- apiVersion: v1
  kind: Node
  metadata:
    labels:
      apps.openyurt.io/nodepool: store-berlin
      kubernetes.io/arch: arm64
      kubernetes.io/hostname: berlin-till-2
      kubernetes.io/os: linux
      openyurt.io/is-edge-worker: "true"
    name: berlin-till-2
    uid: 9f8cd5f3-023c-4cb7-935a-3e7fe416ab4d
  spec: {}
  status:
    conditions:
    - reason: KubeletReady
      status: "True"
      type: Ready
- apiVersion: v1
  kind: Node
  metadata:
    labels:
      apps.openyurt.io/desired-nodepool: store-berlin
      apps.openyurt.io/nodepool: store-lyon
      kubernetes.io/arch: arm64
      kubernetes.io/hostname: lyon-till-1
      kubernetes.io/os: linux
      openyurt.io/is-edge-worker: "true"
    name: lyon-till-1
    uid: ae0071f9-d54c-4e02-9af6-36256de91b38
  spec: {}
  status:
    conditions:
    - reason: KubeletReady
      status: "True"
      type: Ready
- apiVersion: v1
  kind: Node
  metadata:
    labels:
      apps.openyurt.io/nodepool: warehouse-gdansk
      kubernetes.io/arch: arm64
      kubernetes.io/hostname: gdansk-scanner-1
      kubernetes.io/os: linux
      openyurt.io/is-edge-worker: "true"
    name: gdansk-scanner-1
    uid: 1e4dae22-44e2-4e2a-a720-386619d4fde7
  spec: {}
  status:
    conditions:
    - reason: KubeletReady
      status: "True"
      type: Ready
- apiVersion: v1
  kind: Node
  metadata:
    labels:
      apps.openyurt.io/nodepool: warehouse-gdansk
      kubernetes.io/arch: arm64
      kubernetes.io/hostname: gdansk-scanner-2
      kubernetes.io/os: linux
    name: gdansk-scanner-2
    uid: a0e345b6-dbd3-4afb-9fe1-ae5d0fe81685
  spec:
    unschedulable: true
  status:
    conditions:
    - reason: KubeletReady
      status: "True"
      type: Ready
    - reason: ConvertFailed
      status: "True"
      type: YurtNodeConversionFailed
- apiVersion: v1
  kind: Node
  metadata:
    labels:
      apps.openyurt.io/nodepool: store-porto
      kubernetes.io/arch: arm64
      kubernetes.io/hostname: porto-till-1
      kubernetes.io/os: linux
      openyurt.io/is-edge-worker: "true"
    name: porto-till-1
    uid: c8a77d03-37a3-4c45-9cd3-3065efef4c46
  spec: {}
  status:
    conditions:
    - reason: KubeletReady
      status: "True"
      type: Ready
