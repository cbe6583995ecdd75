# Carries data.poolLabel of the ConfigMap yurtgate-settings to every place that names the pool label.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
replacements:
  - source: {kind: ConfigMap, name: yurtgate-settings, fieldPath: data.poolLabel}
    targets:
      - select: {labelSelector: yurtgate.io/stage=constraints}
        fieldPaths: [spec.parameters.poolLabel]
      - select: {kind: Deployment, name: yurtgate-sync}
        fieldPaths: [spec.template.spec.containers.0.args.0]
        options: {delimiter: "=", index: 1}
      - select: {kind: ValidatingWebhookConfiguration, name: yurtgate}
        fieldPaths: ["webhooks.*.matchConditions.[name=pool-keys].expression"]
        options: {delimiter: "'", index: 1}
