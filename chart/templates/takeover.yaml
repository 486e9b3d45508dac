{{- /*
Agones' chart renders the allocator's Secrets and ours does not, so Helm would delete them in a takeover. This
hook first marks them to be kept. It is rendered only when the release that is being upgraded is Agones.
*/}}
{{- if and .Release.IsUpgrade (lookup "apps/v1" "Deployment" .Release.Namespace "agones-extensions") }}
{{- $hook := dict "helm.sh/hook" "pre-upgrade" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
{{- $name := "regatta-takeover" }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  annotations: {{ toJson $hook }}
{{- include "regatta.grant" (dict "root" . "name" $name "account" $name "annotations" $hook "rules" (include "regatta.takeoverRules" .)) }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  annotations: {{ merge (dict "helm.sh/hook-weight" "1") $hook | toJson }}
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
