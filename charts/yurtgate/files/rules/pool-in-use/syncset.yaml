# Generated from rego/pool-in-use by `make generate`. Do not edit.
apiVersion: syncset.gatekeeper.sh/v1alpha1
kind: SyncSet
metadata:
  name: yurtgatepoolinuse
  labels:
    app.kubernetes.io/part-of: yurtgate
    yurtgate.io/stage: base
  annotations:
    argocd.argoproj.io/sync-wave: "0"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  gvks:
    - {group: "apps.openyurt.io", version: "v1alpha1", kind: "YurtAppSet"}
    - {group: "apps.openyurt.io", version: "v1beta1", kind: "YurtAppSet"}
    - {group: "iot.openyurt.io", version: "v1alpha2", kind: "PlatformAdmin"}
    - {group: "iot.openyurt.io", version: "v1beta1", kind: "PlatformAdmin"}
    - {group: "raven.openyurt.io", version: "v1beta1", kind: "Gateway"}
