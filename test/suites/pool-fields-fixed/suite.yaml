# Generated from test/cases/pool-fields-fixed.yaml by `make generate`. Do not edit.
apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
tests:
- cases:
  - assertions:
    - violations: 1
    - message: ^NodePool edge-a cannot change type from Edge to Cloud\. Keep it, or
        create a new pool and move the nodes there\.$
      violations: 1
    inventory:
    - records/changing-the-type.yaml
    name: changing-the-type
    object: objects/changing-the-type.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/changing-the-type.yaml
    name: spelling-out-the-defaults
    object: objects/spelling-out-the-defaults.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool edge-a cannot change type from Cloud to Edge\. Keep it, or
        create a new pool and move the nodes there\.$
      violations: 1
    inventory:
    - records/changing-the-type.yaml
    name: removing-a-cloud-type-in-v1alpha1
    object: objects/removing-a-cloud-type-in-v1alpha1.yaml
  - assertions:
    - violations: 2
    - message: ^NodePool edge-a cannot change hostNetwork from false to true\. Keep
        it, or create a new pool and move the nodes there\.$
      violations: 1
    - message: ^NodePool edge-a cannot change interConnectivity from false to true\.
        Keep it, or create a new pool and move the nodes there\.$
      violations: 1
    inventory:
    - records/changing-the-type.yaml
    name: turning-both-flags-on
    object: objects/turning-both-flags-on.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool edge-a cannot change interConnectivity from true to false\.
        Keep it, or create a new pool and move the nodes there\.$
      violations: 1
    inventory:
    - records/changing-the-type.yaml
    name: dropping-interconnectivity
    object: objects/dropping-interconnectivity.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/changing-the-type.yaml
    name: the-annotation-means-nothing-in-v1beta2
    object: objects/the-annotation-means-nothing-in-v1beta2.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool edge-a cannot change hostNetwork from false to true\. Keep
        it, or create a new pool and move the nodes there\.$
      violations: 1
    inventory:
    - records/changing-the-type.yaml
    name: setting-the-annotation-in-v1alpha1
    object: objects/setting-the-annotation-in-v1alpha1.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool edge-a cannot change hostNetwork from false to true\. Keep
        it, or create a new pool and move the nodes there\.$
      violations: 1
    inventory:
    - records/changing-the-type.yaml
    name: setting-the-annotation-in-v1beta1
    object: objects/setting-the-annotation-in-v1beta1.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/the-same-v1beta1-manifest-on-1-7.yaml
    name: the-same-v1beta1-manifest-on-1-7
    object: objects/the-same-v1beta1-manifest-on-1-7.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/changing-the-type.yaml
    name: a-v1beta1-manifest-whose-field-1-7-dropped
    object: objects/a-v1beta1-manifest-whose-field-1-7-dropped.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool edge-a cannot change hostNetwork from false to true\. Keep
        it, or create a new pool and move the nodes there\.$
      violations: 1
    inventory:
    - records/turning-hostnetwork-on-in-1-6.yaml
    name: turning-hostnetwork-on-in-1-6
    object: objects/a-v1beta1-manifest-whose-field-1-7-dropped.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool edge-a cannot change hostNetwork from false to true\. Keep
        it, or create a new pool and move the nodes there\.$
      violations: 1
    inventory:
    - records/turning-hostnetwork-on-in-1-6.yaml
    name: turning-hostnetwork-on-in-1-6-beside-the-annotation
    object: objects/the-same-v1beta1-manifest-on-1-7.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool edge-a cannot change hostNetwork from false to true\. Keep
        it, or create a new pool and move the nodes there\.$
      violations: 1
    inventory:
    - records/turning-hostnetwork-on-in-1-6.yaml
    name: adding-the-annotation-in-1-6
    object: objects/setting-the-annotation-in-v1beta1.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/turning-hostnetwork-on-in-1-6.yaml
    name: removing-a-stray-annotation-in-1-6
    object: objects/removing-a-stray-annotation-in-1-6.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool edge-a cannot change hostNetwork from true to false\. Keep
        it, or create a new pool and move the nodes there\.$
      violations: 1
    inventory:
    - records/turning-hostnetwork-on-in-1-6.yaml
    name: turning-hostnetwork-off-in-1-6-beside-the-annotation
    object: objects/turning-hostnetwork-off-in-1-6-beside-the-annotation.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool edge-a cannot change hostNetwork from false to true\. Keep
        it, or create a new pool and move the nodes there\.$
      violations: 1
    name: turning-hostnetwork-on-with-no-record
    object: objects/a-v1beta1-manifest-whose-field-1-7-dropped.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool edge-a cannot change hostNetwork from false to true\. Keep
        it, or create a new pool and move the nodes there\.$
      violations: 1
    name: turning-hostnetwork-on-beside-the-annotation-with-no-record
    object: objects/turning-hostnetwork-on-beside-the-annotation-with-no-record.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/changing-the-type.yaml
    name: editing-another-field
    object: objects/editing-another-field.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/changing-the-type.yaml
    name: creating-a-pool
    object: objects/creating-a-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/changing-the-type.yaml
    name: an-audit
    object: objects/an-audit.yaml
  constraint: constraints/changing-the-type.yaml
  name: pool-fields-fixed-1
  template: ../../../templates/pool-fields-fixed.yaml
- cases:
  - assertions:
    - violations: 0
    inventory:
    - records/changing-the-type.yaml
    name: an-exempt-user
    object: objects/changing-the-type.yaml
  constraint: constraints/an-exempt-user.yaml
  name: pool-fields-fixed-2
  template: ../../../templates/pool-fields-fixed.yaml
