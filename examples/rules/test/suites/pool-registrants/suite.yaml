# Generated from test/cases/pool-registrants.yaml by `yurtgate rule build`. Do not edit.
apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
tests:
- cases:
  - assertions:
    - violations: 1
    - message: ^Node lyon-till-1 cannot join pool store-berlin, since system:node:lyon-till-1
        may not put nodes there\. Join the node's own pool, or ask the policy team\.$
      violations: 1
    inventory:
    - records/another-site-s-kubelet.yaml
    name: another-site-s-kubelet
    object: objects/another-site-s-kubelet.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/another-site-s-kubelet.yaml
    name: the-site-s-own-kubelet
    object: objects/the-site-s-own-kubelet.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/another-site-s-kubelet.yaml
    name: an-installer
    object: objects/an-installer.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/another-site-s-kubelet.yaml
    name: a-pool-that-is-not-listed
    object: objects/a-pool-that-is-not-listed.yaml
  - assertions:
    - violations: 0
    inventory:
    - records/a-member-s-kubelet-restarts.yaml
    name: a-member-s-kubelet-restarts
    object: objects/another-site-s-kubelet.yaml
  constraint: constraints/another-site-s-kubelet.yaml
  name: pool-registrants-1
  template: ../../../templates/pool-registrants.yaml
- cases:
  - assertions:
    - violations: 0
    inventory:
    - records/another-site-s-kubelet.yaml
    name: an-exempt-node
    object: objects/another-site-s-kubelet.yaml
  constraint: constraints/an-exempt-node.yaml
  name: pool-registrants-2
  template: ../../../templates/pool-registrants.yaml
