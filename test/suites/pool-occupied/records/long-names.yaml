# Generated from test/cases/pool-occupied.yaml by `make generate`. Do not edit.
apiVersion: yurtgate.io/v1alpha1
kind: NodePoolMembership
metadata:
  name: edge-a
spec:
  count: 3
  format: 1
  guarded: true
  pool:
    storedVersion: v1beta2
    type: Edge
    uid: uid-edge-a
  sample:
  - ip-10-0-0-1.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.example.com
  - ip-10-0-0-2.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.example.com
  - ip-10-0-0-3.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.very-long-domain.example.com
