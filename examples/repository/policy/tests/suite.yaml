# Kustomize puts "default_" before the files of kinds that it does not know to be cluster-scoped.
apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
tests:
  - name: lab-exemption
    template: ../rendered/default_templates.gatekeeper.sh_v1_constrainttemplate_yurtgatenodepoolfixed.yaml
    constraint: ../rendered/default_constraints.gatekeeper.sh_v1beta1_yurtgatenodepoolfixed_node-pool-fixed.yaml
    cases:
      - name: lab-operators-move-lab-nodes
        object: from-lab.yaml
        assertions:
          - violations: 0
      - name: but-no-others
        object: from-store.yaml
        assertions:
          - violations: 1
            message: cannot move from pool store-berlin to staging
