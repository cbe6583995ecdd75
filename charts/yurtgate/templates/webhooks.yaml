{{- if eq .Values.enforcement "deny" }}
{{- $gatekeeper := .Values.gatekeeper }}
{{- $ours := include "yurtgate.read" (list . "webhooks/webhooks.yaml") | fromJsonArray | first }}
{{- /* They fail closed, so they must not wait for the controller to bring the CA bundle. helm template looks nothing up. */}}
{{- $theirs := lookup $ours.apiVersion $ours.kind "" $gatekeeper.webhookConfiguration }}
{{- $bundle := dig "webhooks" (list dict) $theirs | first | dig "clientConfig" "caBundle" "" }}
{{- if lookup "v1" "Namespace" "" "kube-system" }}
{{- if not $bundle }}
{{- fail (printf "Found no CA bundle in the ValidatingWebhookConfiguration %s. Wait for Gatekeeper to start, or set gatekeeper.webhookConfiguration." $gatekeeper.webhookConfiguration) }}
{{- else if not (lookup "v1" "Service" $gatekeeper.namespace $gatekeeper.service) }}
{{- fail (printf "Found no Service %s in the namespace %s. Set gatekeeper.service and gatekeeper.namespace." $gatekeeper.service $gatekeeper.namespace) }}
{{- end }}
{{- end }}
{{- range $webhook := $ours.webhooks }}
{{- $_ := mergeOverwrite .clientConfig.service (dict "namespace" $gatekeeper.namespace "name" $gatekeeper.service) }}
{{- with $bundle }}{{ $_ := set $webhook.clientConfig "caBundle" . }}{{ end }}
{{- end }}
{{- include "yurtgate.write" (list $ours "webhooks") }}
{{- end }}
