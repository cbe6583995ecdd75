object:
  apiVersion: v1
  kind: Node
  metadata:
    name: store-1-till-1
    uid: uid-1
    labels:
      apps.openyurt.io/nodepool: store-1
parameters:
  names:
    - {pattern: "(store-[0-9]+)-till-[0-9]+", pool: "$1"}
    - {pattern: "dc-[0-9]+", pool: dc.north}
cases:
  - name: a till joins its store
    example: true
    operation: CREATE
    user: &till {username: "system:node:store-1-till-1", groups: ["system:nodes"]}

  - name: a till joins another store
    example: true
    operation: CREATE
    user: *till
    given: &in-store-12 {metadata: {labels: {apps.openyurt.io/nodepool: store-12}}}
    violations: &wrong-pool
      - message: Node store-1-till-1 cannot join pool store-12, since its name belongs to pool store-1. Join that pool, or give the host another name.
        details: {cause: joins-wrong-pool}

  - name: a name that only holds a till's
    operation: CREATE
    given: &unknown-name {metadata: {name: x-store-1-till-1}}
    violations:
      - message: Node x-store-1-till-1 cannot join pool store-1, since its name belongs to no pool. Give the host a name of that pool.
        details: {cause: joins-without-a-pools-name}

  - name: the first pattern that matches counts
    operation: CREATE
    parameters: {names: [{pattern: ".*-till-1", pool: store-1}, {pattern: "store-.*", pool: store-12}]}
    given: *in-store-12
    violations: *wrong-pool

  - name: labelling a node into another store
    operation: UPDATE
    given: &poolless {metadata: {labels: {apps.openyurt.io/nodepool: null}}}
    change: *in-store-12
    violations: *wrong-pool

  - name: joining by the legacy label in a status write
    operation: UPDATE
    subResource: status
    user: *till
    given: *poolless
    change: {metadata: {labels: {apps.openyurt.io/desired-nodepool: store-12}}}
    violations: *wrong-pool

  - name: registering in no pool
    operation: CREATE
    given: *poolless

  - name: a misplaced member's kubelet restarts
    operation: CREATE
    user: *till
    given: *in-store-12
    records: &misplaced
      store-12: {format: 1, pool: {storedVersion: v1beta2, type: Edge}, guarded: true, count: 1, members: {store-1-till-1: {uid: uid-1}}}

  - name: a move tries the join of that member
    operation: CREATE
    user: *till
    dryRun: true
    given: {metadata: {labels: {apps.openyurt.io/nodepool: store-12}, annotations: {yurtgate.io/trial-join: "-1"}}}
    records: *misplaced
    violations: *wrong-pool

  - name: cordoning a misplaced member
    operation: UPDATE
    given: *in-store-12
    change: {spec: {unschedulable: true}}

  - name: releasing a misplaced member
    operation: UPDATE
    given: *in-store-12
    change: *poolless

  - name: deleting a misplaced member
    operation: DELETE
    given: *in-store-12

  - name: a member in its place

  - name: a member of another store
    example: true
    given: *in-store-12
    violations:
      - message: Node store-1-till-1 is in pool store-12, but its name belongs to pool store-1. Find out whose host it is, then move or exempt it.
        details: {cause: in-wrong-pool}

  - name: a member whose name fits no pattern
    given: *unknown-name
    violations:
      - message: Node x-store-1-till-1 is in pool store-1, but its name belongs to no pool. If it is meant to be there, add its name to the constraint.
        details: {cause: without-a-pools-name}

  - name: a control-plane node in another store
    given: &control-plane-in-store-12
      metadata: {labels: {apps.openyurt.io/nodepool: store-12, node-role.kubernetes.io/control-plane: ""}}
    violations:
      - message: "Node store-1-till-1 is in pool store-12, but its name belongs to pool store-1. It is a control-plane node: never delete or reset it. Leave it as it is, or exempt it."
        details: {cause: in-wrong-pool}

  - name: a control-plane node is labelled into another store
    operation: UPDATE
    given: *poolless
    change: *control-plane-in-store-12
    violations:
      - message: "Node store-1-till-1 cannot join pool store-12, since its name belongs to pool store-1. It is a control-plane node: never delete or reset it. Leave it as it is, or exempt it."
        details: {cause: joins-wrong-pool}

  - name: a control-plane node whose name fits no pattern is labelled into a pool
    operation: UPDATE
    given: {metadata: {name: control-1, labels: {apps.openyurt.io/nodepool: null}}}
    change: *control-plane-in-store-12
    violations:
      - message: "Node control-1 cannot join pool store-12, since its name belongs to no pool. It is a control-plane node: never delete or reset it. Leave it as it is, or exempt it."
        details: {cause: joins-without-a-pools-name}

  - name: joining an exempt pool
    operation: CREATE
    given: *in-store-12
    parameters: &exempt-store-12 {exemptions: [{pool: store-12, reason: It is the lab}]}

  - name: a store's token asks for one of its tills
    operation: CREATE
    user: &store-1-token {username: "system:bootstrap:abcdef", groups: ["system:bootstrappers", "system:bootstrappers:pool:store-1"]}
    given: &for-the-till
      apiVersion: certificates.k8s.io/v1
      kind: CertificateSigningRequest
      metadata: {name: csr-1, uid: null, labels: null}
      spec:
        # It is for system:node:store-1-till-1.
        request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHN01HOENBUUF3UERFVk1CTUdBMVVFQ2d3TWMzbHpkR1Z0T201dlpHVnpNU013SVFZRFZRUUREQnB6ZVhOMApaVzA2Ym05a1pUcHpkRzl5WlMweExYUnBiR3d0TVRBcU1BVUdBeXRsY0FNaEFFZlJaV1pNWmJhUnFybDRHVVN5CmRlcnk4U3lQNzBkVldZUTloVUF5eDNTZm9BQXdCUVlESzJWd0EwRUFubVFsd0l5dHlCekUxZ3VOeFpYRXRJR2sKck95UmFtSFIxaWFZbHNrc0cyZSt6UERjclFDeUN3MjQyL3RZY3ZyOVdMbko5NWtRV3BYelY3ZXhwWTlwQlE9PQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
        signerName: kubernetes.io/kube-apiserver-client-kubelet

  - name: another store's token asks for that till
    example: true
    operation: CREATE
    user: &store-12-token {username: "system:bootstrap:abcdef", groups: ["system:bootstrappers", "system:bootstrappers:pool:store-12"]}
    given: *for-the-till
    violations: &other-pools-token
      - message: system:bootstrap:abcdef may not ask for a certificate of node store-1-till-1, whose name belongs to pool store-1. Use a token in the group system:bootstrappers:pool:store-1.
        details: {cause: token-of-another-pool}

  - name: a token of no pool asks for that till
    operation: CREATE
    user: &plain-token {username: "system:bootstrap:abcdef", groups: ["system:bootstrappers", "system:bootstrappers:kubeadm:default-node-token"]}
    given: *for-the-till
    violations: *other-pools-token

  - name: a token of no pool asks for a name of no pool
    operation: CREATE
    user: *plain-token
    given: &for-the-control-plane
      apiVersion: certificates.k8s.io/v1
      kind: CertificateSigningRequest
      metadata: {name: csr-1, uid: null, labels: null}
      spec:
        # It is for system:node:control-1.
        request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHMk1Hb0NBUUF3TnpFVk1CTUdBMVVFQ2d3TWMzbHpkR1Z0T201dlpHVnpNUjR3SEFZRFZRUUREQlZ6ZVhOMApaVzA2Ym05a1pUcGpiMjUwY205c0xURXdLakFGQmdNclpYQURJUUNWQ1E3ZjFiVVZXbmErczdFWXQ3Z1FxQ3haCktzNElqT283UU9MempIRWFlNkFBTUFVR0F5dGxjQU5CQUd0NytITlRSMzVhNUM5Mk9MNmk2Nk8vN0ZMYjBYcVAKTVBWYWZxaHk1NFR2RHlwNGpoSjMybTBkeWxnY3BSVVYyRmc2UDlsV0tuTnltYTA4MS9EdnZ3Zz0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
        signerName: kubernetes.io/kube-apiserver-client-kubelet

  - name: a store's token asks for a name of no pool
    operation: CREATE
    user: *store-12-token
    given: *for-the-control-plane
    violations:
      - message: system:bootstrap:abcdef is a token of pool store-12, and may not ask for a certificate of node control-1, whose name belongs to no pool. Give the host a name of that pool.
        details: {cause: token-for-no-pools-name}

  - name: a dot in a pool's name is a colon in its group
    operation: CREATE
    user: {username: "system:bootstrap:abcdef", groups: ["system:bootstrappers:pool:dc:north"]}
    given: &for-yurthub
      apiVersion: certificates.k8s.io/v1
      kind: CertificateSigningRequest
      metadata: {name: csr-1, uid: null, labels: null}
      spec:
        # It is for system:node:dc-1.
        request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlITk1JR0FBZ0VBTUUweEdUQVhCZ05WQkFvTUVHOXdaVzU1ZFhKME9ubDFjblJvZFdJeEZUQVRCZ05WQkFvTQpESE41YzNSbGJUcHViMlJsY3pFWk1CY0dBMVVFQXd3UWMzbHpkR1Z0T201dlpHVTZaR010TVRBcU1BVUdBeXRsCmNBTWhBRVVkaVBCM2ZnbHFXdHgwL2tmOEpjbE9qR0QveThkbFU2b0w2V3ZNSlZNYW9BQXdCUVlESzJWd0EwRUEKd3dxVENGYjZQOFRia0Nzb05ZOTN2cmFCbVZmR0dMMEphTmpvV1JyTUVyem9pbWJkTHc4RmJYaHVIWmI3VW9vegpzeVdUbThYZnNCOXc3Z1VPWHViTEFRPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
        signerName: kubernetes.io/kube-apiserver-client

  - name: a node renews its own certificate
    operation: CREATE
    user: *till
    given: *for-the-till

  - name: a node asks for another's certificate as yurthub would
    operation: CREATE
    user: *till
    given: *for-yurthub
    violations:
      - message: system:node:store-1-till-1 may not ask for a certificate of node dc-1. A node asks only for its own; join another host with a bootstrap token.
        details: {cause: asks-for-another-node}

  - name: a node asks for a certificate that is no node's
    operation: CREATE
    user: *till
    given:
      apiVersion: certificates.k8s.io/v1
      kind: CertificateSigningRequest
      metadata: {name: csr-1, uid: null, labels: null}
      spec:
        # It is for tunnel-agent-client.
        request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHN01HOENBUUF3UERFY01Cb0dBMVVFQ2d3VGIzQmxibmwxY25RNmVYVnlkSFIxYm01bGJERWNNQm9HQTFVRQpBd3dUZEhWdWJtVnNMV0ZuWlc1MExXTnNhV1Z1ZERBcU1BVUdBeXRsY0FNaEFQZytod1BaSkNvMVpCd2htSzJzCkxLMlIrTWpVaitrTUNQbnhCNmFTMDgxRm9BQXdCUVlESzJWd0EwRUFOc0kwVVRybElYbWR2REgvMVFPVU8rRkcKUHgyWkJuOG43UHZrV08rcm12c2xGV0VZeDRFWTVNcU51Z1hXYlpwdFE0bDhQenZJUVN3MzdnM1c5Vld1RFE9PQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
        signerName: kubernetes.io/kube-apiserver-client

  - name: an administrator asks for a till
    operation: CREATE
    given: *for-the-till

  - name: a token sends what cannot be read
    operation: CREATE
    user: *store-1-token
    given:
      apiVersion: certificates.k8s.io/v1
      kind: CertificateSigningRequest
      metadata: {name: csr-1, uid: null, labels: null}
      spec:
        # It holds plain text.
        request: bm90IGEgcmVxdWVzdA==
        signerName: kubernetes.io/kube-apiserver-client-kubelet
    violations:
      - message: CertificateSigningRequest csr-1 of system:bootstrap:abcdef cannot be read, so it may be for any node. Send a plain PKCS#10 request in PEM.
        details: {cause: unreadable-request}

  - name: labelling a stored request
    operation: UPDATE
    user: *store-12-token
    given: *for-the-till
    change: {metadata: {labels: {seen: "yes"}}}

  - name: a request that got through while Gatekeeper was down
    given:
      apiVersion: certificates.k8s.io/v1
      kind: CertificateSigningRequest
      metadata: {name: csr-1, uid: null, labels: null}
      spec:
        # It is for system:node:store-1-till-1.
        request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHN01HOENBUUF3UERFVk1CTUdBMVVFQ2d3TWMzbHpkR1Z0T201dlpHVnpNU013SVFZRFZRUUREQnB6ZVhOMApaVzA2Ym05a1pUcHpkRzl5WlMweExYUnBiR3d0TVRBcU1BVUdBeXRsY0FNaEFOZnBTV0d3ZjlMN0p3WmF0R3FkCmxFdnNPczRSdSswc0dCMWJEclZrWlFNNG9BQXdCUVlESzJWd0EwRUFyQkxxaUJsRk5jbHlaYjFlQWNta1p4REoKcVowNUhXYkVtK0Iwem9KYVVwQ3NqVy9NUWJqTEtVeitGem1KS2lYWGd5cGRHWlhlSXZyZjd1Q0dUNHI1QVE9PQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
        signerName: kubernetes.io/kube-apiserver-client-kubelet
        username: system:bootstrap:abcdef
        groups: ["system:bootstrappers:pool:store-12"]
    violations: *other-pools-token

  - name: an exempt pool's token asks for a name of no pool
    operation: CREATE
    user: *store-12-token
    given: *for-the-control-plane
    parameters: *exempt-store-12

  - name: an exempt pool's token asks for another pool's name
    operation: CREATE
    user: *store-12-token
    given: *for-the-till
    parameters: *exempt-store-12
    violations: *other-pools-token

  - name: a token asks for an exempt node
    operation: CREATE
    user: *plain-token
    given: *for-the-till
    parameters: {exemptions: [{node: store-1-till-1, reason: Its installer knows only one token}]}
