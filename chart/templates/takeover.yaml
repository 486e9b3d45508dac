{{- /*
These hooks are rendered only when the release that is being upgraded is Agones. The bridge answers the API server
until our own Pods do, and then deletes all of this. The Job waits for the bridge, and marks the allocator's
Secrets to be kept: Agones' chart renders them and ours does not, so Helm would delete them.
*/}}
{{- if and .Release.IsUpgrade (lookup "apps/v1" "Deployment" .Release.Namespace "agones-extensions") }}
{{- $hook := dict "helm.sh/hook" "pre-upgrade" "helm.sh/hook-delete-policy" "before-hook-creation" }}
{{- $name := "regatta-takeover" }}
{{- $values := .Values.agones.controller }}
{{- $selector := dict "regatta/role" "bridge" }}
{{- $grant := dict "root" . "name" $name "account" $name "annotations" $hook }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  annotations: {{ toJson $hook }}
{{- include "regatta.grant" (merge (dict "rules" (include "regatta.takeoverRules" .)) $grant) }}
{{- include "regatta.grant" (merge (dict "namespace" .Release.Namespace "rules" (include "regatta.takeoverHomeRules" .)) $grant) }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  annotations: {{ merge (dict "helm.sh/hook-weight" "1") $hook | toJson }}
spec:
  selector:
    matchLabels: {{ toJson $selector }}
  template:
    metadata:
      labels: {{ merge (dict "regatta/serves-api" "true") $selector $values.labels | toJson }}
      annotations: {{ merge dict $values.annotations | toJson }}
    spec:
      {{- include "regatta.podSpec" (dict "root" . "role" "controller" "task" "bridge" "account" $name) | nindent 6 }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  annotations: {{ merge (dict "helm.sh/hook-weight" "2" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded") $hook | toJson }}
spec:
  backoffLimit: 2
  template:
    spec:
      {{- include "regatta.placement" (dict "root" . "role" "controller") | nindent 6 }}
      serviceAccountName: {{ $name }}
      restartPolicy: Never
      containers:
        - {{ include "regatta.container" (dict "root" . "role" "controller" "task" "takeover") | indent 10 | trim }}
{{- end }}
