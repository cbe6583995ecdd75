# Carries data.edgeLabel of the ConfigMap yurtgate-settings to every place that names the edge worker label.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
replacements:
  - source: {kind: ConfigMap, name: yurtgate-settings, fieldPath: data.edgeLabel}
    targets:
      - select: {labelSelector: yurtgate.io/stage=constraints}
        fieldPaths: [spec.parameters.edgeLabel]
        options: {create: true}
      - select: {kind: Deployment, name: yurtgate-sync}
        fieldPaths: [spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms.0.matchExpressions.0.key]
      - select: {kind: ValidatingWebhookConfiguration, name: yurtgate}
        fieldPaths: ["webhooks.[name=node-status.yurtgate.io].matchConditions.[name=pool-keys].expression"]
        options: {delimiter: "'", index: 5}
