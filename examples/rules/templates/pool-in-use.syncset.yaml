# Generated from rego/pool-in-use by `yurtgate rule build`. Do not edit.
apiVersion: syncset.gatekeeper.sh/v1alpha1
kind: SyncSet
metadata:
  name: examplepoolinuse
spec:
  gvks:
    - {group: "apps.openyurt.io", version: "v1beta1", kind: "YurtAppSet"}
