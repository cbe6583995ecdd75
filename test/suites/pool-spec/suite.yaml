# Generated from test/cases/pool-spec.yaml by `make generate`. Do not edit.
apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
tests:
- cases:
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a: spec\.labels has the reserved key "apps\.openyurt\.io/nodepool",
        which overwrites that of its nodes\. Do not add it\. Dropping it later deletes
        theirs, so see the rule page first\.$'
      violations: 1
    name: a-pool-that-would-relabel-its-nodes
    object: objects/a-pool-that-would-relabel-its-nodes.yaml
  - assertions:
    - violations: 0
    name: a-pool-with-attributes
    object: objects/a-pool-with-attributes.yaml
  - assertions:
    - violations: 0
    name: no-spec
    object: objects/no-spec.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a: spec\.type is "edge"\. Create the pool as Edge or
        Cloud\.$'
      violations: 1
    name: an-unknown-type
    object: objects/an-unknown-type.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a: a Cloud pool cannot have hostNetwork\. Create the
        pool without it, or as Edge\.$'
      violations: 1
    name: cloud-with-hostnetwork
    object: objects/cloud-with-hostnetwork.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a: a Cloud pool cannot have hostNetwork\. Create the
        pool without it, or as Edge\.$'
      violations: 1
    name: cloud-with-hostnetwork-in-v1beta1
    object: objects/cloud-with-hostnetwork-in-v1beta1.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a: a Cloud pool cannot have hostNetwork\. Create the
        pool without it, or as Edge\.$'
      violations: 1
    name: cloud-with-hostnetwork-in-v1alpha1
    object: objects/cloud-with-hostnetwork-in-v1alpha1.yaml
  - assertions:
    - violations: 0
    name: cloud-with-a-leftover-annotation-in-v1beta2
    object: objects/cloud-with-a-leftover-annotation-in-v1beta2.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a: spec\.leaderElectionStrategy is "oldest"\. Use random
        or mark\.$'
      violations: 1
    name: an-unknown-strategy
    object: objects/an-unknown-strategy.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa:
        its name is not a valid label value, so no node could join\. Create a pool
        with a name of at most 63 characters\.$'
      violations: 1
    name: a-name-that-is-too-long
    object: objects/a-name-that-is-too-long.yaml
  - assertions:
    - violations: 2
    - message: '^NodePool edge-a: spec\.labels gives "site" the bad value "New York"\.
        Use a string of at most 63 letters, digits and inner "-_\."\.$'
      violations: 1
    - message: '^NodePool edge-a: spec\.labels has the bad key "a/b/c"\. Use \[dns\.prefix/\]name,
        the name of at most 63 letters, digits and inner "-_\."\.$'
      violations: 1
    name: bad-labels
    object: objects/bad-labels.yaml
  - assertions:
    - violations: 3
    - message: '^NodePool edge-a: spec\.annotations gives "port" a value that is not
        a string\. Quote it\.$'
      violations: 1
    - message: '^NodePool edge-a: spec\.annotations has the bad key "no spaces"\.
        Use \[dns\.prefix/\]name, the name of at most 63 letters, digits and inner
        "-_\."\.$'
      violations: 1
    - message: '^NodePool edge-a: spec\.annotations has the reserved key "yurtgate\.io/own-attributes",
        which overwrites that of its nodes\. Do not add it\. Dropping it later deletes
        theirs, so see the rule page first\.$'
      violations: 1
    name: bad-annotations
    object: objects/bad-annotations.yaml
  - assertions:
    - violations: 3
    - message: '^NodePool edge-a: spec\.taints gives "disk" the bad value "a b"\.
        Use a string of at most 63 letters, digits and inner "-_\."\.$'
      violations: 1
    - message: '^NodePool edge-a: spec\.taints gives "gpu" the effect "Sometimes"\.
        Use NoSchedule, PreferNoSchedule or NoExecute\.$'
      violations: 1
    - message: '^NodePool edge-a: spec\.taints has the reserved key "kubernetes\.io/hostname",
        which overwrites that of its nodes\. Do not add it\. Dropping it later deletes
        theirs, so see the rule page first\.$'
      violations: 1
    name: bad-taints
    object: objects/bad-taints.yaml
  - assertions:
    - violations: 2
    - message: '^NodePool edge-a: spec\.labels has the wrong shape\. Write labels
        and annotations as mappings, and taints as a list of key, value and effect\.$'
      violations: 1
    - message: '^NodePool edge-a: spec\.taints has the wrong shape\. Write labels
        and annotations as mappings, and taints as a list of key, value and effect\.$'
      violations: 1
    name: attributes-written-as-kubectl-s-arguments
    object: objects/attributes-written-as-kubectl-s-arguments.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a: spec\.taints has "gpu" with effect NoSchedule more
        than once\. Keep one\.$'
      violations: 1
    name: a-duplicate-taint
    object: objects/a-duplicate-taint.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a: spec\.labels gives "site" the bad value "field is-immutable"\.
        Use a string of at most 63 letters, digits and inner "-_\."\.$'
      violations: 1
    name: a-value-that-flux-would-act-on
    object: objects/a-value-that-flux-would-act-on.yaml
  - assertions:
    - violations: 0
    name: editing-an-invalid-pool
    object: objects/editing-an-invalid-pool.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a: spec\.labels has the bad key "c d"\. Use \[dns\.prefix/\]name,
        the name of at most 63 letters, digits and inner "-_\."\.$'
      violations: 1
    name: adding-a-fault-to-an-invalid-pool
    object: objects/adding-a-fault-to-an-invalid-pool.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a: spec\.labels has the reserved key "openyurt\.io/is-edge-worker",
        which overwrites that of its nodes\. Do not add it\. Dropping it later deletes
        theirs, so see the rule page first\.$'
      violations: 1
    name: changing-a-reserved-key-s-value
    object: objects/changing-a-reserved-key-s-value.yaml
  - assertions:
    - violations: 0
    name: repairing-one-of-two-faults
    object: objects/repairing-one-of-two-faults.yaml
  - assertions:
    - violations: 0
    name: deleting-an-invalid-pool
    object: objects/deleting-an-invalid-pool.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a: spec\.type is "Fog"\. Create the pool as Edge or
        Cloud\.$'
      violations: 1
    name: an-invalid-pool
    object: objects/an-invalid-pool.yaml
  - assertions:
    - violations: 0
    name: a-valid-pool
    object: objects/a-valid-pool.yaml
  constraint: constraints/a-pool-that-would-relabel-its-nodes.yaml
  name: pool-spec-1
  template: ../../../templates/pool-spec.yaml
- cases:
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a: spec\.labels has the reserved key "example\.com/site",
        which overwrites that of its nodes\. Do not add it\. Dropping it later deletes
        theirs, so see the rule page first\.$'
      violations: 1
    name: a-custom-pool-label
    object: objects/a-custom-pool-label.yaml
  constraint: constraints/a-custom-pool-label.yaml
  name: pool-spec-2
  template: ../../../templates/pool-spec.yaml
- cases:
  - assertions:
    - violations: 0
    name: an-exempt-pool
    object: objects/an-exempt-pool.yaml
  constraint: constraints/an-exempt-pool.yaml
  name: pool-spec-3
  template: ../../../templates/pool-spec.yaml
