apiVersion: apps/v1
kind: Deployment
metadata:
  name: yurtgate-sync
  namespace: yurtgate-system
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: yurtgate-sync
  template:
    metadata:
      labels:
        app.kubernetes.io/name: yurtgate-sync
        app.kubernetes.io/part-of: yurtgate
    spec:
      serviceAccountName: yurtgate-sync
      priorityClassName: system-cluster-critical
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
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: yurtgate-sync
      containers:
        - name: sync
          image: yurtgate-sync:0.3.0
          args:
            - --pool-label=apps.openyurt.io/nodepool # first: components/pool-label finds it by position
            - --jobs=records,yurthub
          env:
            - name: GOGC
              value: "50"
          ports:
            - name: metrics
              containerPort: 8080
            - name: health
              containerPort: 8081
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 5
          resources:
            requests: {cpu: 50m, memory: 96Mi}
            limits: {memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
