{{- $accounts := .Values.agones.serviceaccount }}
{{- $home := .Release.Namespace }}
{{- if .Values.agones.registerServiceAccounts }}
{{- range list $accounts.controller $accounts.allocator }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ quote .name }}
  namespace: {{ quote $home }}
  labels: {{ merge (include "regatta.labels" $ | fromYaml) (.labels | default dict) | toJson }}
  annotations: {{ toJson .annotations }}
{{- end }}
{{- end }}
{{- if .Values.agones.rbacEnabled }}
{{- $name := $accounts.controller.name }}
{{- $controller := dict "root" . "account" $name }}
{{- include "regatta.grant" (merge (dict "name" $name "bindingName" (print $name "-access") "rules" (include "regatta.controllerRules" .)) $controller) }}
{{- include "regatta.grant" (merge (dict "name" "regatta-controller" "namespace" $home "rules" (include "regatta.controllerHomeRules" .)) $controller) }}
{{- if (include "regatta.config" . | fromYaml).allocator.makesClientCertificates }}
{{- range .Values.gameservers.namespaces }}
{{- include "regatta.grant" (merge (dict "name" "regatta-client-certificate" "namespace" . "rules" (include "regatta.controllerGameRules" $)) $controller) }}
{{- end }}
{{- end }}
{{- $allocator := dict "root" . "account" $accounts.allocator.name }}
{{- include "regatta.grant" (merge (dict "name" "agones-allocator" "rules" (include "regatta.allocatorRules" .)) $allocator) }}
{{- include "regatta.grant" (merge (dict "name" "regatta-allocator" "namespace" $home "rules" (include "regatta.allocatorHomeRules" .)) $allocator) }}
{{- range append .Values.gameservers.namespaces $home | uniq }}
{{- include "regatta.grant" (merge (dict "name" "regatta-allocator-leases" "namespace" . "rules" (include "regatta.allocatorLeaseRules" $)) $allocator) }}
{{- end }}
---
# Anybody may ask for a failed game's last log. The allocator then checks for the right to read Pod logs.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: regatta-last-logs
  labels: {{- include "regatta.labels" . | nindent 4 }}
rules: [{ apiGroups: [allocation.agones.dev], resources: [lastlogs], verbs: [get] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: regatta-last-logs
  labels: {{- include "regatta.labels" . | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: regatta-last-logs }
subjects: [{ apiGroup: rbac.authorization.k8s.io, kind: Group, name: system:authenticated }]
---
# To learn how the API server proves itself when it passes a GameServerAllocation on.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: regatta-allocator-auth-reader
  namespace: kube-system
  labels: {{- include "regatta.labels" . | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: extension-apiserver-authentication-reader }
subjects: [{ kind: ServiceAccount, name: {{ quote $accounts.allocator.name }}, namespace: {{ quote $home }} }]
{{- end }}
