# The pools of the north cluster. They wait for the rules, so that a change is judged by the policy of its own commit.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: pools
  namespace: flux-system
spec:
  dependsOn: [{name: yurtgate-webhooks}]
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./clusters/north
  interval: 10m
  retryInterval: 30s
  prune: true
