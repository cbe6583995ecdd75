{{- $jobs := include "yurtgate.jobs" . | fromJsonArray }}
{{- $files := list "base/crd/yurtgate.io_nodepoolmemberships.yaml" "base/syncset.yaml" "base/rbac.yaml" }}
{{- range without $jobs "records" "yurthub" }}
{{- $files = append $files (printf "components/%s/rbac.yaml" .) }}
{{- end }}
{{- range $files }}
{{- range include "yurtgate.read" (list $ .) | fromJsonArray }}
{{- if or (ne .metadata.name "yurtgate-sync-yurthub") (has "yurthub" $jobs) }}
{{- include "yurtgate.write" (list . "base") }}
{{- end }}
{{- end }}
{{- end }}

{{- $deployment := include "yurtgate.read" (list . "base/controller.yaml") | fromJsonArray | first }}
{{- $pod := $deployment.spec.template.spec }}
{{- $args := list (print "--pool-label=" .Values.labels.pool) (print "--jobs=" (join "," $jobs)) }}
{{- if has "ca-bundle" $jobs }}
{{- $args = append $args (print "--gatekeeper-webhook-configuration=" .Values.gatekeeper.webhookConfiguration) }}
{{- end }}
{{- $_ := set (first $pod.containers) "args" (concat $args (.Values.controller.extraArgs | default list)) }}
{{- $_ := set (first $pod.containers) "resources" .Values.controller.resources }}
{{- $_ := set $deployment.spec "replicas" .Values.controller.replicas }}
{{- include "yurtgate.place" (list . $pod .Values.image) }}
{{- include "yurtgate.write" (list $deployment "base") }}
