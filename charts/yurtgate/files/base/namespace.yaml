# Generated from deploy/ by `make generate`. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: yurtgate-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
