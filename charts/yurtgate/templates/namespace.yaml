{{- /*
The rules know the controller by its account, so it runs in yurtgate-system wherever the release is.
While Gatekeeper is down it refuses every write of a Namespace, even one that changes nothing, and that would fail the upgrade
back to a trial. So a hook creates it once. One that an earlier chart made part of the release stays so, or Helm would delete it.
*/}}
{{- if ne .Release.Namespace "yurtgate-system" }}
{{- $namespace := include "yurtgate.read" (list . "base/namespace.yaml") | fromJsonArray | first }}
{{- $live := lookup "v1" "Namespace" "" "yurtgate-system" }}
{{- if not $live }}
{{- $hook := dict "helm.sh/hook" "pre-install,pre-upgrade" "helm.sh/hook-delete-policy" "hook-failed" }}
{{- include "yurtgate.write" (list (merge $namespace (dict "metadata" (dict "annotations" $hook))) "base") }}
{{- else if eq (dig "metadata" "annotations" "meta.helm.sh/release-name" "" $live) .Release.Name }}
{{- include "yurtgate.write" (list $namespace "base") }}
{{- end }}
{{- end }}
