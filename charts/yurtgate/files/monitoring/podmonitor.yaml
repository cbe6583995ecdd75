# Generated from deploy/ by `make generate`. Do not edit.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: yurtgate-sync
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: yurtgate-sync
  jobLabel: app.kubernetes.io/name
  podMetricsEndpoints:
    - port: metrics
      # Our series say which node they are about; the pod's own must not replace that.
      honorLabels: true
