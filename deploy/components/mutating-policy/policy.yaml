apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: yurtgate
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: webhooks}
  annotations: {argocd.argoproj.io/sync-wave: "2"}
spec:
  # The controller adds both a moment later anyway.
  failurePolicy: Ignore
  reinvocationPolicy: Never
  matchConstraints:
    resourceRules:
      - {apiGroups: [apps.openyurt.io], apiVersions: ["*"], resources: [nodepools], operations: [CREATE]}
  variables:
    - name: label
      expression: "{'': 'edge', 'Edge': 'edge', 'Cloud': 'cloud'}[?object.?spec.?type.orValue('')].orValue('')"
  mutations:
    # A false label stays, for the rule pool-type-label to refuse.
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          variables.label == '' || object.metadata.?labels[?'nodepool.openyurt.io/type'].hasValue() ? []
          : has(object.metadata.labels)
            ? [JSONPatch{op: 'add', path: '/metadata/labels/nodepool.openyurt.io~1type', value: variables.label}]
            : [JSONPatch{op: 'add', path: '/metadata/labels', value: {'nodepool.openyurt.io/type': variables.label}}]
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          !has(object.metadata.finalizers)
            ? [JSONPatch{op: 'add', path: '/metadata/finalizers', value: ['yurtgate.io/occupied']}]
            : 'yurtgate.io/occupied' in object.metadata.finalizers ? []
            : [JSONPatch{op: 'add', path: '/metadata/finalizers/-', value: 'yurtgate.io/occupied'}]
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: yurtgate
  labels: {app.kubernetes.io/part-of: yurtgate, yurtgate.io/stage: webhooks}
  annotations: {argocd.argoproj.io/sync-wave: "2"}
spec:
  policyName: yurtgate
