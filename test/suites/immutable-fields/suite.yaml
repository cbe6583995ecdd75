# Generated from test/cases/immutable-fields.yaml by `make generate`. Do not edit.
apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
tests:
- cases:
  - assertions:
    - violations: 1
    - message: '^Machine m1: spec\.disks\[name=root\]\.size cannot be changed, added
        or removed\. Keep it as stored, or create a new object\.$'
      violations: 1
    name: resizing-a-disk
    object: objects/resizing-a-disk.yaml
  - assertions:
    - violations: 0
    name: adding-a-disk-and-respelling-a-size
    object: objects/adding-a-disk-and-respelling-a-size.yaml
  constraint: constraints/resizing-a-disk.yaml
  name: immutable-fields-1
  template: ../../../templates/immutable-fields.yaml
- cases:
  - assertions:
    - violations: 1
    - message: '^Machine m1: spec\.image cannot be changed, added or removed\. Keep
        it as stored, or create a new object\.$'
      violations: 1
    name: a-change
    object: objects/a-change.yaml
  - assertions:
    - violations: 0
    name: another-field
    object: objects/another-field.yaml
  - assertions:
    - violations: 1
    - message: '^Machine m1: spec\.image cannot be changed, added or removed\. Keep
        it as stored, or create a new object\.$'
      violations: 1
    name: removing-the-parent
    object: objects/removing-the-parent.yaml
  - assertions:
    - violations: 0
    name: a-create
    object: objects/a-create.yaml
  - assertions:
    - violations: 0
    name: a-deletion
    object: objects/a-deletion.yaml
  - assertions:
    - violations: 0
    name: an-audit
    object: objects/an-audit.yaml
  constraint: constraints/a-change.yaml
  name: immutable-fields-2
  template: ../../../templates/immutable-fields.yaml
- cases:
  - assertions:
    - violations: 1
    - message: '^Machine m1: spec\.zone cannot be changed, added or removed\. Keep
        it as stored, or create a new object\.$'
      violations: 1
    name: adding-an-optional-field
    object: objects/adding-an-optional-field.yaml
  constraint: constraints/adding-an-optional-field.yaml
  name: immutable-fields-3
  template: ../../../templates/immutable-fields.yaml
- cases:
  - assertions:
    - violations: 1
    - message: '^Machine m1: spec\.spot cannot be changed, added or removed\. Keep
        it as stored, or create a new object\.$'
      violations: 1
    name: false-is-a-value
    object: objects/false-is-a-value.yaml
  constraint: constraints/false-is-a-value.yaml
  name: immutable-fields-4
  template: ../../../templates/immutable-fields.yaml
- cases:
  - assertions:
    - violations: 0
    name: setting-once
    object: objects/setting-once.yaml
  - assertions:
    - violations: 1
    - message: '^Machine m1: spec\.id is already set and cannot change\. Keep it as
        stored, or create a new object\.$'
      violations: 1
    name: setting-twice
    object: objects/setting-twice.yaml
  - assertions:
    - violations: 1
    - message: '^Machine m1: spec\.id is already set and cannot change\. Keep it as
        stored, or create a new object\.$'
      violations: 1
    name: unsetting
    object: objects/unsetting.yaml
  constraint: constraints/setting-once.yaml
  name: immutable-fields-5
  template: ../../../templates/immutable-fields.yaml
- cases:
  - assertions:
    - violations: 0
    name: a-default-appears
    object: objects/a-default-appears.yaml
  constraint: constraints/a-default-appears.yaml
  name: immutable-fields-6
  template: ../../../templates/immutable-fields.yaml
- cases:
  - assertions:
    - violations: 0
    name: zero-values-appear
    object: objects/zero-values-appear.yaml
  constraint: constraints/zero-values-appear.yaml
  name: immutable-fields-7
  template: ../../../templates/immutable-fields.yaml
- cases:
  - assertions:
    - violations: 0
    name: reordering-a-set
    object: objects/reordering-a-set.yaml
  constraint: constraints/reordering-a-set.yaml
  name: immutable-fields-8
  template: ../../../templates/immutable-fields.yaml
- cases:
  - assertions:
    - violations: 0
    name: appending
    object: objects/appending.yaml
  - assertions:
    - violations: 1
    - message: '^Machine m1: spec\.groups can only be added to\. Keep the items that
        it has, or create a new object\.$'
      violations: 1
    name: prepending
    object: objects/prepending.yaml
  constraint: constraints/appending.yaml
  name: immutable-fields-9
  template: ../../../templates/immutable-fields.yaml
- cases:
  - assertions:
    - violations: 1
    - message: '^Machine m1: metadata\.labels\["example\.com/site"\] cannot be changed,
        added or removed\. Keep it as stored, or create a new object\.$'
      violations: 1
    name: an-odd-key
    object: objects/an-odd-key.yaml
  constraint: constraints/an-odd-key.yaml
  name: immutable-fields-10
  template: ../../../templates/immutable-fields.yaml
- cases:
  - assertions:
    - violations: 1
    - message: '^NodePool m1: spec\.labels\.site cannot be changed, added or removed\.
        Keep it as stored, or create a new object\.$'
      violations: 1
    name: a-nodepool-in-v1alpha1
    object: objects/a-nodepool-in-v1alpha1.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool m1: spec\.labels\.site cannot be changed, added or removed\.
        Keep it as stored, or create a new object\.$'
      violations: 1
    name: a-nodepool-in-v1beta1
    object: objects/a-nodepool-in-v1beta1.yaml
  - assertions:
    - violations: 1
    - message: '^NodePool m1: spec\.labels\.site cannot be changed, added or removed\.
        Keep it as stored, or create a new object\.$'
      violations: 1
    name: a-nodepool-in-v1beta2
    object: objects/a-nodepool-in-v1beta2.yaml
  constraint: constraints/a-nodepool-in-v1alpha1.yaml
  name: immutable-fields-11
  template: ../../../templates/immutable-fields.yaml
- cases:
  - assertions:
    - violations: 0
    name: the-topology-controller-s-dry-run
    object: objects/the-topology-controller-s-dry-run.yaml
  - assertions:
    - violations: 1
    - message: '^Machine m1: spec\.image cannot be changed, added or removed\. Keep
        it as stored, or create a new object\.$'
      violations: 1
    name: its-annotation-on-a-real-write
    object: objects/its-annotation-on-a-real-write.yaml
  - assertions:
    - violations: 1
    - message: '^Machine m1: spec\.image cannot be changed, added or removed\. Keep
        it as stored, or create a new object\.$'
      violations: 1
    name: another-dry-run
    object: objects/another-dry-run.yaml
  constraint: constraints/the-topology-controller-s-dry-run.yaml
  name: immutable-fields-12
  template: ../../../templates/immutable-fields.yaml
- cases:
  - assertions:
    - violations: 0
    name: empty-values-inside-a-fixed-parent
    object: objects/empty-values-inside-a-fixed-parent.yaml
  constraint: constraints/empty-values-inside-a-fixed-parent.yaml
  name: immutable-fields-13
  template: ../../../templates/immutable-fields.yaml
- cases:
  - assertions:
    - violations: 0
    name: an-exempt-user
    object: objects/a-change.yaml
  constraint: constraints/an-exempt-user.yaml
  name: immutable-fields-14
  template: ../../../templates/immutable-fields.yaml
