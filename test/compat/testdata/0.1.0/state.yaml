apiVersion: v1
items:
- apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    creationTimestamp: "2026-12-26T07:35:51Z"
    finalizers:
    - yurtgate.io/occupied
    generation: 1
    labels:
      nodepool.openyurt.io/type: edge
    name: kept
    resourceVersion: "476"
    uid: e85b33dc-2dd5-4670-9e09-ebe5f0b44d7f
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
    creationTimestamp: "2026-12-26T07:35:51Z"
    finalizers:
    - yurtgate.io/occupied
    generation: 1
    labels:
      nodepool.openyurt.io/type: edge
    name: kept-edge
    resourceVersion: "489"
    uid: 7e578123-71c4-43d6-8bec-df209e0d230e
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
    creationTimestamp: "2026-12-26T07:35:51Z"
    finalizers:
    - yurtgate.io/occupied
    generation: 1
    labels:
      nodepool.openyurt.io/type: edge
    name: kept-empty
    resourceVersion: "483"
    uid: 49a3860c-db53-478f-8a1d-98de1c3f3308
  spec:
    type: Edge
- apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    creationTimestamp: "2026-12-26T07:35:51Z"
    deletionGracePeriodSeconds: 0
    deletionTimestamp: "2026-12-26T07:35:56Z"
    finalizers:
    - yurtgate.io/occupied
    generation: 2
    labels:
      nodepool.openyurt.io/type: edge
    name: kept-leaving
    resourceVersion: "545"
    uid: 68d94d2a-f0ff-4470-8e62-9a2a929c08b2
  spec:
    type: Edge
- apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  metadata:
    creationTimestamp: "2026-12-26T07:35:51Z"
    finalizers:
    - yurtgate.io/occupied
    generation: 1
    labels:
      nodepool.openyurt.io/type: edge
    name: kept-other
    resourceVersion: "479"
    uid: 906d0ac8-efb4-48ba-9e99-5ae28162f853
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
    creationTimestamp: "2026-12-26T07:35:52Z"
    labels:
      apps.openyurt.io/nodepool: kept-edge
      openyurt.io/is-edge-worker: "true"
      site: pool
      test.yurtgate.io/openyurt: "1.7"
      tier: pool
    name: kept-converted
    resourceVersion: "526"
    uid: 8e068100-daa6-474b-a785-f84b649b7f45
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
    creationTimestamp: "2026-12-26T07:35:52Z"
    labels:
      apps.openyurt.io/nodepool: kept-leaving
    name: kept-holder
    resourceVersion: "497"
    uid: 0217360e-6aef-45f8-8499-060280d44df3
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
    creationTimestamp: "2026-12-26T07:35:52Z"
    labels:
      apps.openyurt.io/nodepool: kept-other
    name: kept-moved
    resourceVersion: "506"
    uid: 711646e2-ceaf-4cb5-abf5-421228649635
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
    creationTimestamp: "2026-12-26T07:35:52Z"
    labels:
      apps.openyurt.io/nodepool: kept-missing
    name: kept-orphan
    resourceVersion: "500"
    uid: 8c8b1bca-4133-41b8-ad5c-db8ac8d15b65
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
    creationTimestamp: "2026-12-26T07:35:51Z"
    labels:
      apps.openyurt.io/nodepool: kept
      site: pool
      tier: pool
    name: kept-owner
    resourceVersion: "499"
    uid: ad43ce3f-6e20-4fcb-889c-725affcccaf3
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
    creationTimestamp: "2026-12-26T07:35:52Z"
    name: kept-released
    resourceVersion: "505"
    uid: 8d4d1ba7-6145-4868-a719-a0c6a268803f
  spec:
    taints:
    - effect: NoSchedule
      key: node.kubernetes.io/not-ready
    unschedulable: true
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
- apiVersion: yurtgate.io/v1alpha1
  kind: NodePoolMembership
  metadata:
    creationTimestamp: "2026-12-26T07:35:51Z"
    generation: 3
    name: kept
    resourceVersion: "527"
    uid: 43880aff-dc9c-496b-b697-9e9e0c96cc61
  spec:
    count: 1
    finalizerExpected: true
    format: 1
    guarded: true
    members:
      kept-owner:
        uid: ad43ce3f-6e20-4fcb-889c-725affcccaf3
    pool:
      storedVersion: v1beta2
      type: Edge
      uid: e85b33dc-2dd5-4670-9e09-ebe5f0b44d7f
    sample:
    - kept-owner
    yurthubObserved: true
- apiVersion: yurtgate.io/v1alpha1
  kind: NodePoolMembership
  metadata:
    creationTimestamp: "2026-12-26T07:35:52Z"
    generation: 3
    name: kept-edge
    resourceVersion: "530"
    uid: 0e2e364e-c8bb-4b72-847d-ba05abc0e408
  spec:
    count: 1
    finalizerExpected: true
    format: 1
    guarded: true
    members:
      kept-converted:
        uid: 8e068100-daa6-474b-a785-f84b649b7f45
    pool:
      storedVersion: v1beta2
      type: Edge
      uid: 7e578123-71c4-43d6-8bec-df209e0d230e
    sample:
    - kept-converted
    yurthubObserved: true
- apiVersion: yurtgate.io/v1alpha1
  kind: NodePoolMembership
  metadata:
    creationTimestamp: "2026-12-26T07:35:52Z"
    generation: 4
    name: kept-empty
    resourceVersion: "529"
    uid: 3b063cff-300b-4a5e-acf8-d1f1483ae8cb
  spec:
    count: 0
    departed:
      kept-moved: 711646e2-ceaf-4cb5-abf5-421228649635
    finalizerExpected: true
    format: 1
    guarded: true
    pool:
      storedVersion: v1beta2
      type: Edge
      uid: 49a3860c-db53-478f-8a1d-98de1c3f3308
    yurthubObserved: true
- apiVersion: yurtgate.io/v1alpha1
  kind: NodePoolMembership
  metadata:
    creationTimestamp: "2026-12-26T07:35:52Z"
    generation: 4
    name: kept-leaving
    resourceVersion: "546"
    uid: f00e7dde-2f0e-455f-bbd9-94651b7b9627
  spec:
    count: 1
    finalizerExpected: true
    format: 1
    guarded: true
    members:
      kept-holder:
        uid: 0217360e-6aef-45f8-8499-060280d44df3
    pool:
      storedVersion: v1beta2
      terminating: true
      type: Edge
      uid: 68d94d2a-f0ff-4470-8e62-9a2a929c08b2
    sample:
    - kept-holder
    yurthubObserved: true
- apiVersion: yurtgate.io/v1alpha1
  kind: NodePoolMembership
  metadata:
    creationTimestamp: "2026-12-26T07:35:51Z"
    generation: 4
    name: kept-other
    resourceVersion: "528"
    uid: 3686dd92-51d8-44fa-a25b-e8fc0f518354
  spec:
    count: 1
    departed:
      kept-released: 8d4d1ba7-6145-4868-a719-a0c6a268803f
    finalizerExpected: true
    format: 1
    guarded: true
    members:
      kept-moved:
        seenIn: kept-empty
        uid: 711646e2-ceaf-4cb5-abf5-421228649635
    pool:
      storedVersion: v1beta2
      type: Edge
      uid: 906d0ac8-efb4-48ba-9e99-5ae28162f853
    sample:
    - kept-moved
    yurthubObserved: true
kind: List
metadata:
  resourceVersion: ""
