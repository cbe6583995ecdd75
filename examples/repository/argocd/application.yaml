# The overlay's objects carry their sync waves (base 0, constraints 1, webhooks 2) and
# SkipDryRunOnMissingResource. A wave waits for the templates only with argocd-cm.yaml in place.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: yurtgate
  namespace: argocd
  finalizers:
    # Deleting the Application then removes the waves in reverse: webhooks first.
    - resources-finalizer.argocd.argoproj.io
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform/fleet.git
    targetRevision: main
    path: policy
  destination:
    server: https://kubernetes.default.svc
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    # Never Replace=true: it drops the webhooks' CA bundle and undoes break-glass.
    # Without ApplyOutOfSyncOnly each sync applies the Namespace, which Gatekeeper refuses while it is down.
    syncOptions: [ServerSideApply=true, ApplyOutOfSyncOnly=true]
    retry:
      limit: 5
