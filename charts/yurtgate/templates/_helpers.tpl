{{/*
The chart holds no manifest of its own but the hooks. It adjusts the copies of deploy/ in files/.
A named template returns only text, so those that return data write JSON.
*/}}

{{/* yurtgate.read takes (list $ FILE), and returns the file's objects with the user's label keys. */}}
{{- define "yurtgate.read" -}}
{{- $ := first . }}
{{- $text := $.Files.Get (print "files/" (last .)) }}
{{- $text = replace "apps.openyurt.io/nodepool" $.Values.labels.pool $text | replace "openyurt.io/is-edge-worker" $.Values.labels.edge }}
{{- $objects := list }}
{{- range regexSplit "\r?\n---\r?\n" $text -1 }}
{{- $objects = append $objects (fromYaml .) }}
{{- end }}
{{- toJson $objects }}
{{- end }}

{{/* yurtgate.write takes (list OBJECT STAGE), and prints the object with the labels that the command line finds it by. */}}
{{- define "yurtgate.write" -}}
{{- $labels := dict "app.kubernetes.io/part-of" "yurtgate" "yurtgate.io/stage" (last .) }}
---
{{ merge (first .) (dict "metadata" (dict "labels" $labels)) | toYaml }}
{{- end }}

{{/* yurtgate.optionalJobs returns the controller's jobs that can be off. */}}
{{- define "yurtgate.optionalJobs" -}}
["yurthub", "finalizer", "type-label", "ca-bundle", "own-attributes"]
{{- end }}

{{/* yurtgate.jobs returns the controller's jobs that are on. */}}
{{- define "yurtgate.jobs" -}}
{{- $isDeny := eq .Values.enforcement "deny" }}
{{- $defaults := dict "yurthub" true }}
{{- /* A job that is unsafe without its rule goes when the rule is lowered. */}}
{{- range $id, $rule := .Files.Get "files/rules.yaml" | fromYaml }}
{{- if and $rule.needs.unguardedJob (ne (dig $id "action" "deny" ($.Values.rules | default dict)) "deny") }}
{{- $_ := set $defaults $rule.needs.jobToDeny false }}
{{- end }}
{{- end }}
{{- $on := list "records" }}
{{- range include "yurtgate.optionalJobs" . | fromJsonArray }}
{{- if dig . (dig . $isDeny $defaults) ($.Values.controller.jobs | default dict) }}
{{- $on = append $on . }}
{{- end }}
{{- end }}
{{- toJson $on }}
{{- end }}

{{/* yurtgate.place takes (list $ POD_SPEC IMAGE), and sets the pod's image and placement. */}}
{{- define "yurtgate.place" -}}
{{- $ := first . }}
{{- $pod := index . 1 }}
{{- $image := last . }}
{{- $tag := contains "@" $image.repository | ternary "" (print ":" ($image.tag | default $.Chart.AppVersion)) }}
{{- $_ := set (first $pod.containers) "image" (print $image.repository $tag) }}
{{- $_ := mergeOverwrite $pod.nodeSelector ($.Values.nodeSelector | default dict) }}
{{- $_ := set $pod "tolerations" (concat $pod.tolerations ($.Values.tolerations | default list)) }}
{{- with $.Values.affinity }}{{ $_ := set $pod "affinity" . }}{{ end }}
{{- with $.Values.imagePullSecrets }}{{ $_ := set $pod "imagePullSecrets" . }}{{ end }}
{{- end }}
