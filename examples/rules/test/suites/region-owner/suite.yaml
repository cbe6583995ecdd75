# Generated from test/cases/region-owner.yaml by `yurtgate rule build`. Do not edit.
apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
tests:
- cases:
  - assertions:
    - violations: 0
    inventory:
    - records/a-contractor-edits-a-pool-of-its-region.yaml
    name: a-contractor-edits-a-pool-of-its-region
    object: objects/a-contractor-edits-a-pool-of-its-region.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool store-berlin is outside your regions \(south\), or would
        be after this\. Keep its label example\.com/region at one of them, or ask
        its owner\.$
      violations: 1
    inventory:
    - records/a-contractor-edits-a-pool-of-its-region.yaml
    name: another-contractor-edits-it
    object: objects/another-contractor-edits-it.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool store-berlin is outside your regions \(south\), or would
        be after this\. Keep its label example\.com/region at one of them, or ask
        its owner\.$
      violations: 1
    inventory:
    - records/a-contractor-edits-a-pool-of-its-region.yaml
    name: that-contractor-takes-it-over
    object: objects/that-contractor-takes-it-over.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool store-berlin is outside your regions \(south\), or would
        be after this\. Keep its label example\.com/region at one of them, or ask
        its owner\.$
      violations: 1
    inventory:
    - records/a-contractor-edits-a-pool-of-its-region.yaml
    name: that-contractor-deletes-it
    object: objects/that-contractor-deletes-it.yaml
  - assertions:
    - violations: 1
    - message: ^NodePool store-berlin is outside your regions \(south\), or would
        be after this\. Keep its label example\.com/region at one of them, or ask
        its owner\.$
      violations: 1
    inventory:
    - records/a-contractor-edits-a-pool-of-its-region.yaml
    name: a-contractor-creates-a-pool-of-no-region
    object: objects/a-contractor-creates-a-pool-of-no-region.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-contractor-edits-a-pool-of-its-region.yaml
    name: an-administrator-edits-it
    object: objects/an-administrator-edits-it.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-contractor-edits-a-pool-of-its-region.yaml
    name: a-contractor-cordons-a-node-of-its-region
    object: objects/a-contractor-cordons-a-node-of-its-region.yaml
  - assertions:
    - violations: 1
    - message: ^Node berlin-1 is in no pool of your regions \(south\), or would leave
        them\. Ask the owner of its region\.$
      violations: 1
    inventory:
    - records/a-contractor-edits-a-pool-of-its-region.yaml
    name: another-contractor-cordons-it
    object: objects/another-contractor-cordons-it.yaml
  - assertions:
    - violations: 1
    - message: ^Node berlin-1 is in no pool of your regions \(south\), or would leave
        them\. Ask the owner of its region\.$
      violations: 1
    inventory:
    - records/a-contractor-edits-a-pool-of-its-region.yaml
    name: that-contractor-pulls-it-into-its-own-pool
    object: objects/that-contractor-pulls-it-into-its-own-pool.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-contractor-edits-a-pool-of-its-region.yaml
    name: a-contractor-puts-a-free-node-into-its-own-pool
    object: objects/a-contractor-puts-a-free-node-into-its-own-pool.yaml
  - assertions:
    - violations: 1
    - message: ^Node berlin-1 is in no pool of your regions \(south\), or would leave
        them\. Ask the owner of its region\.$
      violations: 1
    inventory:
    - records/a-contractor-edits-a-pool-of-its-region.yaml
    name: a-contractor-cordons-a-free-node
    object: objects/a-contractor-cordons-a-free-node.yaml
  constraint: constraints/a-contractor-edits-a-pool-of-its-region.yaml
  name: region-owner-1
  template: ../../../templates/region-owner.yaml
- cases:
  - assertions:
    - violations: 0
    inventory:
    - records/a-contractor-edits-a-pool-of-its-region.yaml
    name: an-exempt-pool
    object: objects/another-contractor-edits-it.yaml
  constraint: constraints/an-exempt-pool.yaml
  name: region-owner-2
  template: ../../../templates/region-owner.yaml
