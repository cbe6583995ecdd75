{{- if .Values.reports.enabled }}
{{- $cronJob := include "yurtgate.read" (list . "components/reports/cronjob.yaml") | fromJsonArray | first }}
{{- $_ := set $cronJob.spec "schedule" .Values.reports.schedule }}
{{- include "yurtgate.place" (list . $cronJob.spec.jobTemplate.spec.template.spec .Values.cliImage) }}
{{- range append (include "yurtgate.read" (list . "components/reports/rbac.yaml") | fromJsonArray) $cronJob }}
---
{{ toYaml . }}
{{- end }}
{{- end }}
