---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: nodepoolmemberships.yurtgate.io
spec:
  group: yurtgate.io
  names:
    kind: NodePoolMembership
    listKind: NodePoolMembershipList
    plural: nodepoolmemberships
    singular: nodepoolmembership
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.pool.type
      name: Type
      type: string
    - jsonPath: .spec.count
      name: Nodes
      type: integer
    - jsonPath: .spec.guarded
      name: Guarded
      type: boolean
    - jsonPath: .spec.pool.terminating
      name: Terminating
      type: boolean
    - jsonPath: .spec.format
      name: Format
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: NodePoolMembership is what the rules know about the NodePool
          of the same name.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: |-
              MembershipSpec is laid out so that a rule reads single leaves by key.
              It is atomic, or managedFields would repeat every member.
            properties:
              closed:
                description: Closed limits how long a terminating pool refuses joins.
                  Without it there is no limit.
                properties:
                  since:
                    description: Since starts afresh after a gap, and when the pool
                      gains its first node or loses its last.
                    format: date-time
                    type: string
                  until:
                    description: Until is when joins are admitted again, unless the
                      controller extends it.
                    format: date-time
                    type: string
                required:
                - since
                - until
                type: object
              count:
                description: Count is the number of nodes in the pool. The rules do
                  not trust a record whose count is negative.
                type: integer
              countOnly:
                description: |-
                  CountOnly is true if the spec would pass 1 MiB, which takes 2,500 nodes or more. Members then has only those
                  that were in another pool. The pool's deletion is still refused, but a move out of it may go unnoticed.
                type: boolean
              departed:
                additionalProperties:
                  type: string
                description: Departed maps the names of Node objects that were members,
                  and still exist, to their UIDs.
                type: object
              finalizerExpected:
                description: |-
                  FinalizerExpected is true while the controller keeps a finalizer on pools. One that
                  lacks it is then not guarded, even if the controller has stopped and cannot say so.
                type: boolean
              format:
                description: |-
                  Format versions this layout, and is 1. A record of any other format counts as missing. It is -1 in what
                  remains of a deleted pool's record while former members exist.
                type: integer
              guarded:
                description: |-
                  Guarded is true once a deletion cannot skip the finalizer, or where no
                  finalizer is in use. Until then the pool's deletion is refused.
                type: boolean
              guardedVersion:
                description: |-
                  GuardedVersion limits Guarded to one resourceVersion of the pool. After any later write,
                  the pool may have been without its finalizer for a moment.
                type: string
              members:
                additionalProperties:
                  description: Member is one node of a pool.
                  properties:
                    seenIn:
                      description: SeenIn names another pool that this very Node object
                        has been in. Only registering the node again clears it.
                      type: string
                    uid:
                      description: UID is the Node's.
                      type: string
                    yurthub:
                      description: Yurthub is the working mode of the node's yurthub
                        pod, or empty if it has none.
                      type: string
                  type: object
                description: Members is keyed by node name.
                type: object
              pool:
                description: Pool holds the pool's stored facts, among them the fields
                  that a write through an older version would lose.
                properties:
                  claimBytes:
                    description: 'ClaimBytes is how much of a node''s annotations
                      the pool takes: its own, and OpenYurt''s list of all that it
                      sets.'
                    type: integer
                  claims:
                    description: 'Claims are the keys that the pool sets on its nodes,
                      sorted: "label tier", "taint gpu:NoSchedule".'
                    items:
                      type: string
                    type: array
                  enableLeaderElection:
                    type: boolean
                  hostNetwork:
                    type: boolean
                  interConnectivity:
                    type: boolean
                  labels:
                    additionalProperties:
                      type: string
                    description: Labels are the pool's own, from its metadata. A controller
                      before 0.3.0 leaves them out.
                    type: object
                  leaderElectionStrategy:
                    type: string
                  leaderNodeLabelSelector:
                    additionalProperties:
                      type: string
                    type: object
                  leaderReplicas:
                    format: int32
                    type: integer
                  poolScopeMetadata:
                    items:
                      description: ScopedResource is an item of a NodePool's spec.poolScopeMetadata.
                      properties:
                        group:
                          type: string
                        resource:
                          type: string
                        version:
                          type: string
                      type: object
                    type: array
                  storedVersion:
                    description: StoredVersion is the version alone, such as v1beta2.
                    type: string
                  terminating:
                    description: Terminating is true while the pool is being deleted.
                    type: boolean
                  type:
                    description: Type is spec.type, or Edge where that is absent.
                    type: string
                  uid:
                    description: UID is the pool's. If a pool that is being deleted
                      has another, the record is stale and the deletion is refused.
                    type: string
                required:
                - storedVersion
                - type
                type: object
              sample:
                description: Sample names the first three members in sorted order,
                  for messages.
                items:
                  type: string
                type: array
              yurthubObserved:
                description: |-
                  YurthubObserved is true when yurthub's pods were looked for, so that a
                  member without a working mode is known to have no pod.
                type: boolean
            required:
            - count
            - format
            - guarded
            - pool
            type: object
            x-kubernetes-map-type: atomic
        required:
        - metadata
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
