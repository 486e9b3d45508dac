{{/* Selectors cannot be changed, so these three are the ones that an Agones release has. */}}
{{- define "regatta.releaseLabels" -}}
app: {{ .Values.nameOverride | default "agones" | trunc 63 | trimSuffix "-" | quote }}
release: {{ .Release.Name | quote }}
heritage: {{ .Release.Service }}
{{- end }}

{{- define "regatta.labels" -}}
{{ include "regatta.releaseLabels" . }}
app.kubernetes.io/name: regatta
{{- end }}

{{/* Takes a role's name. */}}
{{- define "regatta.roleLabel" -}}
{{ if eq . "allocator" }}multicluster.{{ end }}agones.dev/role: {{ . }}
{{- end }}

{{- define "regatta.image" -}}
{{ .Values.regatta.image.repository }}:{{ .Values.regatta.image.tag | default .Chart.AppVersion }}
{{- end }}

{{- define "regatta.pullSecret" -}}
{{ .Values.regatta.image.pullSecret | default .Values.agones.image.controller.pullSecret }}
{{- end }}

{{/* The user's own Secret for admission and the allocation API, under Agones' name; empty when we make one. */}}
{{- define "regatta.ownApiSecret" -}}
{{- $controller := .Values.agones.controller }}
{{- if or (not $controller.generateTLS) $controller.disableSecret .Values.agones.extensions.disableSecret }}
{{- $app := .Values.nameOverride | default "agones" }}
{{- $release := contains $app .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name $app) }}
{{- .Values.fullnameOverride | default $release | trunc 63 | trimSuffix "-" }}-cert
{{- end }}
{{- end }}

{{/* What running games need, and so what `helm uninstall` and Argo CD must leave. */}}
{{- define "regatta.keep" -}}
helm.sh/resource-policy: keep
argocd.argoproj.io/sync-options: Delete=false
{{- end }}
