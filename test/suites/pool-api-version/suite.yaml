# Generated from test/cases/pool-api-version.yaml by `make generate`. Do not edit.
apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
tests:
- cases:
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a: a write through v1beta1 would overwrite interConnectivity\.
        Write it through apps\.openyurt\.io/v1beta2\.$'
      violations: 1
    inventory:
    - records/a-v1beta1-write-to-a-pool-with-interconnectivity.yaml
    name: a-v1beta1-write-to-a-pool-with-interconnectivity
    object: objects/a-v1beta1-write-to-a-pool-with-interconnectivity.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-v1beta1-write-to-a-pool-with-interconnectivity.yaml
    name: the-same-write-through-v1beta2
    object: objects/the-same-write-through-v1beta2.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a: a write through v1alpha1 would overwrite interConnectivity\.
        Write it through apps\.openyurt\.io/v1beta2\.$'
      violations: 1
    inventory:
    - records/a-v1beta1-write-to-a-pool-with-interconnectivity.yaml
    name: a-status-write-through-v1alpha1
    object: objects/a-status-write-through-v1alpha1.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-write-that-loses-nothing.yaml
    name: a-write-that-loses-nothing
    object: objects/a-v1beta1-write-to-a-pool-with-interconnectivity.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a: a write through v1beta1 would overwrite enableLeaderElection,
        leaderElectionStrategy and 2 more fields\. Write it through apps\.openyurt\.io/v1beta2\.$'
      violations: 1
    inventory:
    - records/the-leader-fields.yaml
    name: the-leader-fields
    object: objects/a-v1beta1-write-to-a-pool-with-interconnectivity.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a: a write through v1beta1 would overwrite poolScopeMetadata\.
        Write it through apps\.openyurt\.io/v1beta2\.$'
      violations: 1
    inventory:
    - records/poolscopemetadata.yaml
    name: poolscopemetadata
    object: objects/a-v1beta1-write-to-a-pool-with-interconnectivity.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a: a write through v1beta1 would overwrite hostNetwork\.
        Write it through apps\.openyurt\.io/v1beta2\.$'
      violations: 1
    inventory:
    - records/a-write-that-loses-nothing.yaml
    name: a-leftover-annotation-turns-hostnetwork-on
    object: objects/a-leftover-annotation-turns-hostnetwork-on.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a: a write through v1beta1 would overwrite hostNetwork\.
        Write it through apps\.openyurt\.io/v1beta2\.$'
      violations: 1
    inventory:
    - records/a-replace-turns-hostnetwork-off.yaml
    name: a-replace-turns-hostnetwork-off
    object: objects/a-replace-turns-hostnetwork-off.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-replace-turns-hostnetwork-off.yaml
    name: the-annotation-keeps-hostnetwork
    object: objects/a-leftover-annotation-turns-hostnetwork-on.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool edge-a: a write through v1alpha1 would overwrite hostNetwork\.
        Write it through apps\.openyurt\.io/v1beta1\.$'
      violations: 1
    inventory:
    - records/v1alpha1-on-1-6-turns-hostnetwork-off.yaml
    name: v1alpha1-on-1-6-turns-hostnetwork-off
    object: objects/v1alpha1-on-1-6-turns-hostnetwork-off.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/v1alpha1-on-1-6-turns-hostnetwork-off.yaml
    name: v1beta1-on-1-6
    object: objects/v1beta1-on-1-6.yaml
  - assertions:
    - violations: 0
    name: no-record
    object: objects/a-v1beta1-write-to-a-pool-with-interconnectivity.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/the-record-of-an-earlier-pool.yaml
    name: the-record-of-an-earlier-pool
    object: objects/a-v1beta1-write-to-a-pool-with-interconnectivity.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-v1beta1-write-to-a-pool-with-interconnectivity.yaml
    name: a-deletion
    object: objects/a-deletion.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-v1beta1-write-to-a-pool-with-interconnectivity.yaml
    name: an-audit
    object: objects/an-audit.yaml
  constraint: constraints/a-v1beta1-write-to-a-pool-with-interconnectivity.yaml
  name: pool-api-version-1
  template: ../../../templates/pool-api-version.yaml
- cases:
  - assertions:
    - violations: 0
    inventory:
    - records/a-v1beta1-write-to-a-pool-with-interconnectivity.yaml
    name: an-exempt-pool
    object: objects/a-v1beta1-write-to-a-pool-with-interconnectivity.yaml
  constraint: constraints/an-exempt-pool.yaml
  name: pool-api-version-2
  template: ../../../templates/pool-api-version.yaml
