apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  # yurtgate/ is a copy of one release's templates/, constraints/ and deploy/, and is never edited.
  # The last word is the enforcement level: dryrun, warn or deny.
  - ../yurtgate/deploy/overlays/deny
images:
  - name: yurtgate-sync
    newName: registry.example.com/yurtgate-sync
patches:
  - target: {group: constraints.gatekeeper.sh, name: node-pool-fixed}
    patch: |-
      - op: add
        path: /spec/parameters/exemptions/-
        value:
          pool: lab
          group: lab-operators
          reason: Lab machines are reimaged on every move.
