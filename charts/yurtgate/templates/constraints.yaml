{{- $jobs := include "yurtgate.jobs" . | fromJsonArray }}
{{- $shared := dict "poolLabel" .Values.labels.pool }}
{{- if ne .Values.labels.edge "openyurt.io/is-edge-worker" }}
{{- $_ := set $shared "edgeLabel" .Values.labels.edge }}
{{- end }}

{{- /* Each rule gets its two actions and its parameters, from the level and the user's values. */}}
{{- $rules := .Files.Get "files/rules.yaml" | fromYaml }}
{{- range $id, $rule := $rules }}
{{- $given := get ($.Values.rules | default dict) $id | default dict }}
{{- /* An optional rule is on once the values name it, so that no parameter is given in vain. */}}
{{- if and $rule.optional (not (and (hasKey ($.Values.rules | default dict) $id) (dig "enabled" true $given))) }}
{{- $_ := unset $rules $id }}
{{- continue }}
{{- end }}
{{- range $rule.required }}
{{- if not (hasKey $given .) }}{{ fail (printf "The rule %s needs rules.%[1]s.%s." $id .) }}{{ end }}
{{- end }}
{{- range include "yurtgate.read" (list $ (printf "rules/%s/syncset.yaml" $id)) | fromJsonArray | compact }}
{{- include "yurtgate.write" (list (set . "metadata" (pick .metadata "name")) "base") }}
{{- end }}
{{- $_ := merge $rule (get $rule.levels $.Values.enforcement) }}
{{- with $given.action }}{{ $_ := mergeOverwrite $rule (dict "admission" . "audit" .) }}{{ end }}
{{- $_ := set $rule "parameters" (mergeOverwrite (dict "exemptions" list) (omit $given "action" "enabled")) }}
{{- $job := $rule.needs.jobToDeny }}
{{- if and (eq $rule.admission "deny") $job (not (has $job $jobs)) }}
{{- fail (printf "The rule %s can deny only while the controller's %s job runs. Set controller.jobs.%[2]s to true, or rules.%[1]s.action to warn or dryrun." $id $job) }}
{{- else if and (ne $rule.admission "deny") $rule.needs.unguardedJob (has $job $jobs) }}
{{- fail (printf "While the %s job runs and the rule %s does not deny, %s. Set rules.%[2]s.action to deny, or turn the job off." $job $id $rule.needs.unguardedJob) }}
{{- end }}
{{- end }}

{{- $constraints := list }}
{{- if .Values.compact }}
{{- /* Helm applies them in this order, so a promoted rule arrives before it leaves. */}}
{{- range $action := list "deny" "warn" "dryrun" }}
{{- $entries := dict }}
{{- $admission := "" }}
{{- $kinds := list (dict "apiGroups" (list "") "kinds" (list "Node")) (dict "apiGroups" (list "apps.openyurt.io") "kinds" (list "NodePool")) }}
{{- range $id, $rule := $rules }}
{{- if eq ($rule.admission | default $rule.audit) $action }}
{{- if ne $rule.audit $action }}{{ $_ := set $rule.parameters "auditAction" $rule.audit }}{{ end }}
{{- $_ := set $entries $id $rule.parameters }}
{{- $admission = $admission | default $rule.admission }}
{{- $kinds = concat $kinds ($rule.otherKinds | default list) }}
{{- end }}
{{- end }}
{{- $constraints = append $constraints (dict "kind" "YurtgateRules" "name" (print "yurtgate-" $action) "kinds" $kinds
      "admission" (empty $entries | ternary $action $admission) "audit" $action "parameters" (dict "rules" $entries)) }}
{{- end }}
{{- else }}
{{- range $id, $rule := $rules }}
{{- $constraints = append $constraints (set $rule "name" $id) }}
{{- end }}
{{- end }}

{{- range $constraints }}
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: {{ .kind }}
metadata:
  name: {{ .name }}
  labels:
    app.kubernetes.io/part-of: yurtgate
    yurtgate.io/stage: constraints
spec:
  {{- if eq .admission .audit }}
  enforcementAction: {{ .audit }}
  {{- else }}
  enforcementAction: scoped
  scopedEnforcementActions:
    {{- with .admission }}
    - action: {{ . }}
      enforcementPoints: [{name: validation.gatekeeper.sh}]
    {{- end }}
    - action: {{ .audit }}
      enforcementPoints: [{name: audit.gatekeeper.sh}, {name: gator.gatekeeper.sh}]
  {{- end }}
  match:
    kinds: {{- toYaml .kinds | nindent 6 }}
  parameters: {{- merge .parameters $shared | toYaml | nindent 4 }}
{{- end }}
