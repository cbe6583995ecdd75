# A gator suite to copy. Point `template` and `constraint` at your own copies of the pack, then: gator verify .
# `yurtgate inventory -f snapshot.yaml` writes records like those in records.yaml.
apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
tests:
  - name: node-pool-fixed
    template: ../../templates/node-pool-fixed.yaml
    constraint: ../../constraints/node-pool-fixed.yaml
    cases:
      - name: a-relabel-is-refused
        object: relabel.yaml
        assertions:
          - violations: 1
          - violations: 1
            message: cannot move from pool store-berlin to store-lyon
  - name: pool-occupied
    template: ../../templates/pool-occupied.yaml
    constraint: ../../constraints/pool-occupied.yaml
    cases:
      - name: a-pool-with-nodes-stays
        object: delete-berlin.yaml
        inventory: [records.yaml]
        assertions:
          - violations: 1
          - violations: 1
            message: it has 1 node \(berlin-till-1\)
      - name: an-empty-pool-goes
        object: delete-lyon.yaml
        inventory: [records.yaml]
        assertions:
          - violations: 0
