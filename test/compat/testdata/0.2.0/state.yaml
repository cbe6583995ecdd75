apiVersion: v1
items:
- apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    creationTimestamp: "2026-12-31T13:02:52Z"
    finalizers:
    - yurtgate.io/occupied
    generation: 1
    labels:
      nodepool.openyurt.io/type: edge
    name: kept
    resourceVersion: "562"
    uid: 5b94fb09-b07b-49c9-9be0-c37f418fe2df
  spec:
    annotations:
      owner: pool
    labels:
      site: pool
      tier: pool
    taints:
    - effect: NoSchedule
      key: gpu
      value: pool
- apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    creationTimestamp: "2026-12-31T13:02:52Z"
    finalizers:
    - yurtgate.io/occupied
    generation: 1
    labels:
      nodepool.openyurt.io/type: edge
    name: kept-edge
    resourceVersion: "566"
    uid: dc24fd0b-0871-4df4-b159-743991546a1a
  spec:
    annotations:
      owner: pool
    labels:
      site: pool
      tier: pool
    taints:
    - effect: NoSchedule
      key: gpu
      value: pool
    type: Edge
- apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    creationTimestamp: "2026-12-31T13:02:52Z"
    finalizers:
    - yurtgate.io/occupied
    generation: 1
    labels:
      nodepool.openyurt.io/type: edge
    name: kept-empty
    resourceVersion: "570"
    uid: b79e9abd-6ac6-43e2-bffa-8962fc84b348
  spec:
    type: Edge
- apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    creationTimestamp: "2026-12-31T13:02:52Z"
    deletionGracePeriodSeconds: 0
    deletionTimestamp: "2026-12-31T13:02:56Z"
    finalizers:
    - yurtgate.io/occupied
    generation: 2
    labels:
      nodepool.openyurt.io/type: edge
    name: kept-leaving
    resourceVersion: "662"
    uid: 18f693f6-61a8-4fea-ac7d-e63fc05e399e
  spec:
    type: Edge
- apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    creationTimestamp: "2026-12-31T13:02:52Z"
    finalizers:
    - yurtgate.io/occupied
    generation: 1
    labels:
      nodepool.openyurt.io/type: edge
    name: kept-other
    resourceVersion: "578"
    uid: 1e04072e-2828-4b4f-a268-342a7cf9d5ae
  spec:
    type: Edge
- apiVersion: v1
  kind: Node
  metadata:
    annotations:
      nodepool.openyurt.io/previous-attributes: '{"labels":{"site":"pool","tier":"pool"},"annotations":{"owner":"pool"},"taints":[{"key":"gpu","value":"pool","effect":"NoSchedule"}]}'
      owner: pool
      yurtgate.io/conversion: '{"version":1,"phase":"Converted","before":{"labels":{"test.yurtgate.io/openyurt":"1.7","tier":"own"},"annotations":{"owner":"own"},"taints":[{"key":"gpu","value":"own","effect":"NoSchedule"}]}}'
      yurtgate.io/own-attributes: '{"labels":{"tier":"own"},"annotations":{"owner":"own"},"taints":[{"key":"gpu","value":"own","effect":"NoSchedule"}]}'
    creationTimestamp: "2026-12-31T13:02:53Z"
    labels:
      apps.openyurt.io/nodepool: kept-edge
      openyurt.io/is-edge-worker: "true"
      site: pool
      test.yurtgate.io/openyurt: "1.7"
      tier: pool
      topology.kubernetes.io/zone: kept-edge
    name: kept-converted
    resourceVersion: "623"
    uid: 574dc3b9-0e0c-4c1e-9d25-1964c9c98f84
  spec:
    taints:
    - effect: NoSchedule
      key: gpu
      value: own
    - effect: NoSchedule
      key: node.kubernetes.io/not-ready
  status:
    conditions:
    - lastHeartbeatTime: null
      lastTransitionTime: null
      reason: Converted
      status: "False"
      type: YurtNodeConversionFailed
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ""
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: "2026-12-31T13:02:54Z"
    labels:
      apps.openyurt.io/nodepool: kept-leaving
    name: kept-holder
    resourceVersion: "624"
    uid: 65d627a5-cbdb-4aaf-a487-451137cdd0fa
  spec:
    taints:
    - effect: NoSchedule
      key: node.kubernetes.io/not-ready
  status:
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ""
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: "2026-12-31T13:02:54Z"
    labels:
      apps.openyurt.io/nodepool: kept-other
    name: kept-moved
    resourceVersion: "650"
    uid: e12a8195-2240-443d-be7b-9af6a8e63f56
  spec:
    taints:
    - effect: NoSchedule
      key: node.kubernetes.io/not-ready
  status:
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ""
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: "2026-12-31T13:02:54Z"
    labels:
      apps.openyurt.io/nodepool: kept-missing
    name: kept-orphan
    resourceVersion: "627"
    uid: 8524190c-d752-45d3-a375-d75aadc2b511
  spec:
    taints:
    - effect: NoSchedule
      key: node.kubernetes.io/not-ready
  status:
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ""
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: Node
  metadata:
    annotations:
      nodepool.openyurt.io/previous-attributes: '{"labels":{"site":"pool","tier":"pool"},"annotations":{"owner":"pool"},"taints":[{"key":"gpu","value":"pool","effect":"NoSchedule"}]}'
      owner: pool
      yurtgate.io/own-attributes: '{"labels":{"tier":"own"},"annotations":{"owner":"own"},"taints":[{"key":"gpu","value":"own","effect":"NoSchedule"}]}'
    creationTimestamp: "2026-12-31T13:02:52Z"
    labels:
      apps.openyurt.io/nodepool: kept
      site: pool
      tier: pool
    name: kept-owner
    resourceVersion: "587"
    uid: e576422c-0aab-45c7-ad90-15687420cad0
  spec:
    taints:
    - effect: NoSchedule
      key: gpu
      value: own
    - effect: NoSchedule
      key: node.kubernetes.io/not-ready
  status:
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ""
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: Node
  metadata:
    annotations:
      yurtgate.io/released-from: kept-other
    creationTimestamp: "2026-12-31T13:02:54Z"
    labels:
      test.yurtgate.io/openyurt: "1.7"
    name: kept-released
    resourceVersion: "678"
    uid: 85a895b2-0677-4c34-afa0-aab29d0cbd36
  spec:
    taints:
    - effect: NoSchedule
      key: node.kubernetes.io/not-ready
  status:
    conditions:
    - lastHeartbeatTime: null
      lastTransitionTime: null
      reason: Reverted
      status: "False"
      type: YurtNodeConversionFailed
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ""
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: yurtgate.io/v1alpha1
  kind: NodePoolMembership
  metadata:
    creationTimestamp: "2026-12-31T13:02:52Z"
    generation: 2
    name: kept
    resourceVersion: "589"
    uid: 827d191d-8de2-4cc2-88e0-4212783b7a10
  spec:
    count: 1
    finalizerExpected: true
    format: 1
    guarded: true
    members:
      kept-owner:
        uid: e576422c-0aab-45c7-ad90-15687420cad0
    pool:
      claimBytes: 182
      claims:
      - annotation owner
      - label site
      - label tier
      - taint gpu:NoSchedule
      storedVersion: v1beta2
      type: Edge
      uid: 5b94fb09-b07b-49c9-9be0-c37f418fe2df
    sample:
    - kept-owner
    yurthubObserved: true
- apiVersion: yurtgate.io/v1alpha1
  kind: NodePoolMembership
  metadata:
    creationTimestamp: "2026-12-31T13:02:52Z"
    generation: 2
    name: kept-edge
    resourceVersion: "615"
    uid: e49865ef-01db-4f8e-9017-ecf59f18368f
  spec:
    count: 1
    finalizerExpected: true
    format: 1
    guarded: true
    members:
      kept-converted:
        uid: 574dc3b9-0e0c-4c1e-9d25-1964c9c98f84
    pool:
      claimBytes: 182
      claims:
      - annotation owner
      - label site
      - label tier
      - taint gpu:NoSchedule
      storedVersion: v1beta2
      type: Edge
      uid: dc24fd0b-0871-4df4-b159-743991546a1a
    sample:
    - kept-converted
    yurthubObserved: true
- apiVersion: yurtgate.io/v1alpha1
  kind: NodePoolMembership
  metadata:
    creationTimestamp: "2026-12-31T13:02:52Z"
    generation: 4
    name: kept-empty
    resourceVersion: "679"
    uid: 18c48a42-3ad7-4c08-97ac-ddbb065883bd
  spec:
    count: 0
    departed:
      kept-moved: e12a8195-2240-443d-be7b-9af6a8e63f56
    finalizerExpected: true
    format: 1
    guarded: true
    guardedVersion: "570"
    pool:
      storedVersion: v1beta2
      type: Edge
      uid: b79e9abd-6ac6-43e2-bffa-8962fc84b348
    yurthubObserved: true
- apiVersion: yurtgate.io/v1alpha1
  kind: NodePoolMembership
  metadata:
    creationTimestamp: "2026-12-31T13:02:52Z"
    generation: 18
    name: kept-leaving
    resourceVersion: "733"
    uid: cb40fbfc-1d1c-4c2a-b6fb-8fa77896fa84
  spec:
    closed:
      since: "2026-12-31T13:02:56.248333Z"
      until: "2026-12-31T13:03:26.269776Z"
    count: 1
    finalizerExpected: true
    format: 1
    guarded: true
    members:
      kept-holder:
        uid: 65d627a5-cbdb-4aaf-a487-451137cdd0fa
    pool:
      storedVersion: v1beta2
      terminating: true
      type: Edge
      uid: 18f693f6-61a8-4fea-ac7d-e63fc05e399e
    sample:
    - kept-holder
    yurthubObserved: true
- apiVersion: yurtgate.io/v1alpha1
  kind: NodePoolMembership
  metadata:
    creationTimestamp: "2026-12-31T13:02:53Z"
    generation: 3
    name: kept-other
    resourceVersion: "656"
    uid: 2f2db94f-d632-4bcf-98b0-d43b12ecba14
  spec:
    count: 1
    departed:
      kept-released: 85a895b2-0677-4c34-afa0-aab29d0cbd36
    finalizerExpected: true
    format: 1
    guarded: true
    members:
      kept-moved:
        seenIn: kept-empty
        uid: e12a8195-2240-443d-be7b-9af6a8e63f56
    pool:
      storedVersion: v1beta2
      type: Edge
      uid: 1e04072e-2828-4b4f-a268-342a7cf9d5ae
    sample:
    - kept-moved
    yurthubObserved: true
kind: List
metadata:
  resourceVersion: ""
