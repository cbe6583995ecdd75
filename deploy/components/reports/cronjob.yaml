apiVersion: batch/v1
kind: CronJob
metadata:
  name: yurtgate-reports
  namespace: yurtgate-system
  labels: {app.kubernetes.io/part-of: yurtgate}
spec:
  schedule: "*/15 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # A run that hangs must not hold off the next.
      activeDeadlineSeconds: 840
      backoffLimit: 2
      template:
        metadata:
          labels:
            app.kubernetes.io/name: yurtgate-reports
            app.kubernetes.io/part-of: yurtgate
        spec:
          serviceAccountName: yurtgate-reports
          restartPolicy: Never
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            seccompProfile:
              type: RuntimeDefault
          nodeSelector:
            kubernetes.io/os: linux
          tolerations:
            - key: node-role.kubernetes.io/control-plane
              operator: Exists
              effect: NoSchedule
          affinity:
            nodeAffinity:
              # On an edge node, yurthub would answer from its cache while the link is down.
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                  - matchExpressions:
                      - key: openyurt.io/is-edge-worker
                        operator: NotIn
                        values: ["true"]
          containers:
            - name: audit
              image: yurtgate:0.3.0
              # Findings are in the report. A failed Job means that there is no fresh one.
              args: [audit, --publish, --fail-on=never]
              resources:
                requests: {cpu: 100m, memory: 128Mi}
                limits: {memory: 1Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
