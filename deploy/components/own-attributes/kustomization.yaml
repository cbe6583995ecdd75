# Records and restores nodes' own attributes. The rule must deny only while the job runs.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - rbac.yaml
patches:
  - target: {kind: Deployment, name: yurtgate-sync}
    patch: |-
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --jobs=own-attributes}
  - target: {group: constraints.gatekeeper.sh, name: node-own-attributes}
    patch: |-
      - {op: replace, path: /spec/enforcementAction, value: deny}
