{{- $allocator := .Values.agones.allocator }}
{{- include "regatta.workload" (dict "root" . "role" "allocator" "account" .Values.agones.serviceaccount.allocator.name) }}
{{- if $allocator.install }}
{{- $ports := include "regatta.listeners" . | fromJsonArray }}
{{- include "regatta.publicService" (dict "root" . "role" "allocator" "name" $allocator.service.name "values" $allocator.service "ports" $ports) }}
{{- if and $allocator.tlsCert (not $allocator.generateTLS) (not $allocator.disableSecretCreation) }}
---
apiVersion: v1
kind: Secret
metadata:
  name: allocator-tls
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "regatta.labels" . | nindent 4 }}
type: kubernetes.io/tls
data:
  tls.crt: {{ b64enc $allocator.tlsCert }}
  tls.key: {{ b64enc $allocator.tlsKey }}
---
apiVersion: v1
kind: Secret
metadata:
  name: allocator-tls-ca
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "regatta.labels" . | nindent 4 }}
data:
  tls-ca.crt: {{ b64enc $allocator.tlsCert }}
{{- end }}
{{- end }}
