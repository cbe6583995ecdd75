# Generated from deploy/ by `make generate`. Do not edit.
apiVersion: syncset.gatekeeper.sh/v1alpha1
kind: SyncSet
metadata:
  name: yurtgate
spec:
  gvks:
    - group: yurtgate.io
      version: v1alpha1
      kind: NodePoolMembership
