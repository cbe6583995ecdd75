{{- if .Values.monitoring.enabled }}
{{- range list "podmonitor" "alerts" }}
{{- $object := $.Files.Get (printf "files/monitoring/%s.yaml" .) | fromYaml }}
{{- $_ := set $object.metadata "namespace" "yurtgate-system" }}
{{- with $.Values.monitoring.labels }}{{ $_ := set $object.metadata "labels" . }}{{ end }}
---
{{ toYaml $object }}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: yurtgate-dashboard
  namespace: yurtgate-system
  labels:
    grafana_dashboard: "1"
data:
  yurtgate.json: {{ unset (.Files.Get "files/monitoring/dashboard.json" | fromJson) "$comment" | toJson | quote }}
{{- end }}
