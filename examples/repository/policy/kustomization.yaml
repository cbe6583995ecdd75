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
  # Without a target, a patch fails the build if its constraint is not there. With one, it would be dropped in silence.
  - patch: |-
      apiVersion: constraints.gatekeeper.sh/v1beta1
      kind: YurtgateNodePoolFixed
      metadata: {name: node-pool-fixed}
      spec:
        parameters:
          exemptions:
            - pool: lab
              group: lab-operators
              reason: Lab machines are reimaged on every move.
