# Generated from test/cases/pool-api-version.yaml by `make generate`. Do not edit.
apiVersion: yurtgate.io/v1alpha1
kind: NodePoolMembership
metadata:
  name: edge-a
spec:
  count: 0
  format: 1
  guarded: true
  pool:
    interConnectivity: true
    leaderElectionStrategy: random
    leaderReplicas: 1
    storedVersion: v1beta2
    type: Edge
    uid: uid-edge-a
