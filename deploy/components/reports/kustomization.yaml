# Publishes an audit as OpenReports objects every 15 minutes. Apply it on its own, after the install.
# It has no stage label, or `yurtgate install` would prune its rights.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - rbac.yaml
  - cronjob.yaml
