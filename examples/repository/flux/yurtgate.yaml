# Flux dry-runs a whole Kustomization before it applies any of it, so each stage needs its own.
# In a trial the third stage is empty, and Flux prunes the webhooks. healthCheckExprs takes Flux 2.5.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: yurtgate-base
  namespace: flux-system
spec:
  # If Flux installs Gatekeeper too, name that Kustomization in dependsOn. Until Gatekeeper is there, Flux retries.
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./stages/1-base
  interval: 10m
  retryInterval: 30s
  timeout: 5m
  prune: true
  wait: true
  healthCheckExprs:
    # status.created stays true after a broken update, so the pods are asked.
    - apiVersion: templates.gatekeeper.sh/v1
      kind: ConstraintTemplate
      failed: >-
        has(status.byPod) && status.byPod.exists(pod,
          pod.observedGeneration == metadata.generation && has(pod.errors) && size(pod.errors) > 0)
      current: >-
        has(status.created) && status.created && has(status.byPod) && size(status.byPod) > 0
          && status.byPod.all(pod, pod.observedGeneration == metadata.generation)
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: yurtgate-constraints
  namespace: flux-system
spec:
  dependsOn: [{name: yurtgate-base}]
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./stages/2-constraints
  interval: 10m
  retryInterval: 30s
  prune: true
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: yurtgate-webhooks
  namespace: flux-system
spec:
  dependsOn: [{name: yurtgate-constraints}]
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./stages/3-webhooks
  interval: 10m
  prune: true
