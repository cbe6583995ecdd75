# Generated from constraints/ by `make generate`. Do not edit.
node-own-attributes:
  jobToDeny: own-attributes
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
pool-occupied:
  jobToDeny: finalizer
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
pool-type-label:
  jobToDeny: type-label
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
