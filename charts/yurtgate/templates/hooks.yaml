{{- /*
Helm cannot wait between two objects, and Gatekeeper refuses a constraint whose template it has not loaded.
So a Job applies the templates first, and another removes the old form once Gatekeeper has loaded the new one.
Helm cannot take a finalizer off a pool either, so Jobs do that last.
*/}}
{{- $templates := list "yurtgaterules" "yurtgateimmutablefields" }}
{{- range .Files.Get "files/rules.yaml" | fromYaml }}{{ $templates = append $templates (lower .kind) }}{{ end }}
{{- $crds := list "nodepoolmemberships.yurtgate.io" }}
{{- range $templates }}{{ $crds = append $crds (print . ".constraints.gatekeeper.sh") }}{{ end }}
{{- $jobRoles := list }}
{{- range include "yurtgate.optionalJobs" . | fromJsonArray }}{{ $jobRoles = append $jobRoles (print "yurtgate-sync-" .) }}{{ end }}

{{- $hooks := dict "templates" "pre-install,pre-upgrade,pre-rollback" "uninstall" "post-delete" }}
{{- $_ := set $hooks "constraints" "post-install,post-upgrade,post-rollback" }}
{{- if not (include "yurtgate.jobs" . | fromJsonArray | has "finalizer") }}
{{- $_ := set $hooks "finalizers" "post-upgrade,post-rollback" }}
{{- end }}

{{- $denies := eq .Values.enforcement "deny" }}
{{- range .Values.rules }}{{ $denies = or $denies (eq (dig "action" "" (. | default dict)) "deny") }}{{ end }}

{{- define "yurtgate.hookMetadata" }}
  name: yurtgate-hook-{{ .name }}
  labels:
    app.kubernetes.io/part-of: yurtgate
  annotations:
    helm.sh/hook: {{ .events }}
    helm.sh/hook-weight: {{ .weight | quote }}
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}

{{- range $name, $events := $hooks }}
{{- $awaitsGatekeeper := has $name (list "templates" "constraints") }}
{{- $metadata := include "yurtgate.hookMetadata" (dict "name" $name "events" $events "weight" 0) }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- $metadata }}
  namespace: {{ $.Release.Namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- $metadata }}
rules:
  {{- if $awaitsGatekeeper }}
  - {apiGroups: [templates.gatekeeper.sh], resources: [constrainttemplates], verbs: [list]}
  - {apiGroups: [status.gatekeeper.sh], resources: [constrainttemplatepodstatuses, constraintpodstatuses], verbs: [list]}
  - {apiGroups: [""], resources: [services], resourceNames: [{{ quote $.Values.gatekeeper.service }}], verbs: [get]}
  - {apiGroups: [""], resources: [pods], verbs: [list]}
  {{- else }}
  - {apiGroups: [apps.openyurt.io], resources: [nodepools], verbs: [get, list, patch]}
  - {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], resourceNames: [nodepools.apps.openyurt.io], verbs: [get]}
  - {apiGroups: [apps], resources: [deployments], resourceNames: [yurtgate-sync], verbs: [get]}
  {{- end }}
  {{- if eq $name "templates" }}
  - apiGroups: [templates.gatekeeper.sh]
    resources: [constrainttemplates]
    resourceNames: {{ toJson $templates }}
    verbs: [get, create, patch]
  - {apiGroups: [constraints.gatekeeper.sh], resources: {{ toJson $templates }}, verbs: [list, patch]}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [yurtgate]
    verbs: [get, patch, delete]
  {{- else if eq $name "constraints" }}
  - {apiGroups: [constraints.gatekeeper.sh], resources: {{ toJson $templates }}, verbs: [get, list, delete]}
  {{- else if eq $name "uninstall" }}
  # Helm removes what its last revision has. If that one failed, objects of the one before are left.
  - {apiGroups: [admissionregistration.k8s.io], resources: [validatingwebhookconfigurations], resourceNames: [yurtgate], verbs: [delete]}
  - {apiGroups: [constraints.gatekeeper.sh], resources: {{ toJson $templates }}, verbs: [delete]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: ["*"], resourceNames: {{ toJson $jobRoles }}, verbs: [delete]}
  - {apiGroups: [templates.gatekeeper.sh], resources: [constrainttemplates], resourceNames: {{ toJson $templates }}, verbs: [delete]}
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: {{ toJson $crds }}
    verbs: [get, patch, delete]
  - {apiGroups: [""], resources: [namespaces], resourceNames: [yurtgate-system], verbs: [delete]}
  # It looks for whatever an install may have left.
  - {apiGroups: [""], resources: [namespaces, pods, serviceaccounts], verbs: [list]}
  - {apiGroups: [apps], resources: [deployments], verbs: [list]}
  - apiGroups: [admissionregistration.k8s.io, apiextensions.k8s.io, rbac.authorization.k8s.io, constraints.gatekeeper.sh, syncset.gatekeeper.sh, templates.gatekeeper.sh]
    resources: ["*"]
    verbs: [list]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{- $metadata }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: yurtgate-hook-{{ $name }}}
subjects:
  - {kind: ServiceAccount, name: yurtgate-hook-{{ $name }}, namespace: {{ $.Release.Namespace }}}

{{- $args := eq $name "uninstall" | ternary (list $name) (list "hook" $name) }}
{{- if $awaitsGatekeeper }}
{{- $args = concat $args (list (print "--enforcement=" $.Values.enforcement) (print "--compact=" $.Values.compact)
      (print "--denies=" $denies) (print "--gatekeeper-namespace=" $.Values.gatekeeper.namespace)
      (print "--gatekeeper-service=" $.Values.gatekeeper.service)) }}
{{- end }}
{{- $pod := (include "yurtgate.read" (list $ "components/reports/cronjob.yaml") | fromJsonArray | first).spec.jobTemplate.spec.template.spec }}
{{- $_ := set $pod "serviceAccountName" (print "yurtgate-hook-" $name) }}
{{- /* Helm gives up after five minutes, and the log must say why before that. */}}
{{- $_ := mergeOverwrite (first $pod.containers) (dict "name" $name "args" (append $args "--timeout=4m")) }}
{{- include "yurtgate.place" (list $ $pod $.Values.cliImage) }}
---
apiVersion: batch/v1
kind: Job
metadata: {{- include "yurtgate.hookMetadata" (dict "name" $name "events" $events "weight" 1) }}
  namespace: {{ $.Release.Namespace }}
spec:
  backoffLimit: 2
  template:
    spec: {{- toYaml $pod | nindent 6 }}
{{- end }}
