# Generated from constraints/ by `make generate`. Do not edit.
node-identity:
  kind: YurtgateNodeIdentity
  kinds:
  - apiGroups:
    - ""
    kinds:
    - Node
  - apiGroups:
    - certificates.k8s.io
    kinds:
    - CertificateSigningRequest
  levels:
    deny:
      admission: deny
      audit: deny
    dryrun:
      admission: dryrun
      audit: dryrun
    warn:
      admission: warn
      audit: warn
  needs: {}
  optional: true
  otherKinds:
  - apiGroups:
    - certificates.k8s.io
    kinds:
    - CertificateSigningRequest
  required:
  - names
node-own-attributes:
  kind: YurtgateNodeOwnAttributes
  kinds:
  - apiGroups:
    - ""
    kinds:
    - Node
  levels:
    deny:
      admission: deny
      audit: deny
    dryrun:
      admission: dryrun
      audit: dryrun
    warn:
      admission: dryrun
      audit: dryrun
  needs:
    jobToDeny: own-attributes
    unguardedJob: a kubelet can forge its record
node-pool-exists:
  kind: YurtgateNodePoolExists
  kinds:
  - apiGroups:
    - ""
    kinds:
    - Node
  levels:
    deny:
      admission: warn
      audit: deny
    dryrun:
      admission: dryrun
      audit: dryrun
    warn:
      admission: warn
      audit: warn
  needs: {}
node-pool-fixed:
  kind: YurtgateNodePoolFixed
  kinds:
  - apiGroups:
    - ""
    kinds:
    - Node
  levels:
    deny:
      admission: deny
      audit: deny
    dryrun:
      admission: dryrun
      audit: dryrun
    warn:
      admission: warn
      audit: warn
  needs: {}
node-pool-required:
  kind: YurtgateNodePoolRequired
  kinds:
  - apiGroups:
    - ""
    kinds:
    - Node
  levels:
    deny:
      admission: ""
      audit: dryrun
    dryrun:
      admission: ""
      audit: dryrun
    warn:
      admission: ""
      audit: dryrun
  needs: {}
node-pool-terminating:
  kind: YurtgateNodePoolTerminating
  kinds:
  - apiGroups:
    - ""
    kinds:
    - Node
  levels:
    deny:
      admission: deny
      audit: deny
    dryrun:
      admission: dryrun
      audit: dryrun
    warn:
      admission: warn
      audit: warn
  needs: {}
node-role:
  kind: YurtgateNodeRole
  kinds:
  - apiGroups:
    - ""
    kinds:
    - Node
  levels:
    deny:
      admission: deny
      audit: deny
    dryrun:
      admission: dryrun
      audit: dryrun
    warn:
      admission: warn
      audit: warn
  needs: {}
node-yurthub:
  kind: YurtgateNodeYurthub
  kinds:
  - apiGroups:
    - ""
    kinds:
    - Node
  levels:
    deny:
      admission: ""
      audit: dryrun
    dryrun:
      admission: ""
      audit: dryrun
    warn:
      admission: ""
      audit: dryrun
  needs: {}
pool-api-version:
  kind: YurtgatePoolApiVersion
  kinds:
  - apiGroups:
    - apps.openyurt.io
    kinds:
    - NodePool
  levels:
    deny:
      admission: deny
      audit: deny
    dryrun:
      admission: dryrun
      audit: dryrun
    warn:
      admission: warn
      audit: warn
  needs: {}
pool-fields-fixed:
  kind: YurtgatePoolFieldsFixed
  kinds:
  - apiGroups:
    - apps.openyurt.io
    kinds:
    - NodePool
  levels:
    deny:
      admission: deny
      audit: deny
    dryrun:
      admission: dryrun
      audit: dryrun
    warn:
      admission: warn
      audit: warn
  needs: {}
pool-in-use:
  kind: YurtgatePoolInUse
  kinds:
  - apiGroups:
    - apps.openyurt.io
    kinds:
    - NodePool
    - YurtAppSet
  - apiGroups:
    - iot.openyurt.io
    kinds:
    - PlatformAdmin
  - apiGroups:
    - raven.openyurt.io
    kinds:
    - Gateway
  levels:
    deny:
      admission: deny
      audit: deny
    dryrun:
      admission: dryrun
      audit: dryrun
    warn:
      admission: warn
      audit: warn
  needs: {}
  optional: true
  otherKinds:
  - apiGroups:
    - apps.openyurt.io
    kinds:
    - YurtAppSet
  - apiGroups:
    - iot.openyurt.io
    kinds:
    - PlatformAdmin
  - apiGroups:
    - raven.openyurt.io
    kinds:
    - Gateway
pool-occupied:
  kind: YurtgatePoolOccupied
  kinds:
  - apiGroups:
    - apps.openyurt.io
    kinds:
    - NodePool
  levels:
    deny:
      admission: deny
      audit: deny
    dryrun:
      admission: dryrun
      audit: dryrun
    warn:
      admission: warn
      audit: warn
  needs:
    jobToDeny: finalizer
pool-spec:
  kind: YurtgatePoolSpec
  kinds:
  - apiGroups:
    - apps.openyurt.io
    kinds:
    - NodePool
  levels:
    deny:
      admission: deny
      audit: deny
    dryrun:
      admission: dryrun
      audit: dryrun
    warn:
      admission: warn
      audit: warn
  needs: {}
pool-standards:
  kind: YurtgatePoolStandards
  kinds:
  - apiGroups:
    - ""
    kinds:
    - Node
  - apiGroups:
    - apps.openyurt.io
    kinds:
    - NodePool
  levels:
    deny:
      admission: deny
      audit: deny
    dryrun:
      admission: dryrun
      audit: dryrun
    warn:
      admission: warn
      audit: warn
  needs: {}
  optional: true
pool-type-label:
  kind: YurtgatePoolTypeLabel
  kinds:
  - apiGroups:
    - apps.openyurt.io
    kinds:
    - NodePool
  levels:
    deny:
      admission: deny
      audit: deny
    dryrun:
      admission: dryrun
      audit: dryrun
    warn:
      admission: warn
      audit: warn
  needs:
    jobToDeny: type-label
