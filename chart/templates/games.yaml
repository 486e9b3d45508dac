{{- /* What running games depend on. All of it stays when the release is uninstalled. */}}
{{- $agones := .Values.agones }}
{{- $sdk := $agones.serviceaccount.sdk }}
{{- if $agones.rbacEnabled }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ quote $sdk.name }}
  labels: {{- include "regatta.labels" . | nindent 4 }}
  annotations: {{- include "regatta.keep" . | nindent 4 }}
rules:
  - { apiGroups: [""], resources: [events], verbs: [create, patch] }
  - { apiGroups: [agones.dev], resources: [gameservers], verbs: [list, watch, patch] }
{{- end }}
{{- range $namespace := .Values.gameservers.namespaces }}
{{- if $agones.registerServiceAccounts }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ quote $sdk.name }}
  namespace: {{ quote $namespace }}
  labels: {{- include "regatta.labels" $ | nindent 4 }}
  annotations: {{ merge (include "regatta.keep" $ | fromYaml) (get $sdk.annotations $namespace | default dict) | toJson }}
{{- end }}
{{- if $agones.rbacEnabled }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ print $sdk.name "-access" | quote }}
  namespace: {{ quote $namespace }}
  labels: {{- include "regatta.labels" $ | nindent 4 }}
  annotations: {{- include "regatta.keep" $ | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ quote $sdk.name }} }
subjects: [{ kind: ServiceAccount, name: {{ quote $sdk.name }}, namespace: {{ quote $namespace }} }]
{{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: agones-gameserver-safe-to-evict-false
  namespace: {{ quote $namespace }}
  labels: {{- include "regatta.labels" $ | nindent 4 }}
  annotations: {{- include "regatta.keep" $ | nindent 4 }}
spec:
  maxUnavailable: 0%
  selector:
    matchLabels:
      agones.dev/safe-to-evict: "false"
{{- end }}
