{{- /* No caBundle is rendered: controllers fill it in wherever they find the `regatta/inject-ca` annotation. */}}
{{- define "regatta.registration" -}}
{{- $old := get .root.Values.agones.controller .values }}
{{- $new := get .root.Values.agones.extensions .values }}
{{- $injection := or $old.disableCaBundle $new.disableCaBundle | ternary dict (dict "regatta/inject-ca" "true") -}}
name: {{ .name }}
labels: {{- include "regatta.labels" .root | nindent 2 }}
annotations: {{ merge $injection $new.annotations $old.annotations | toJson }}
{{- end }}

{{- define "regatta.webhook" -}}
admissionReviewVersions: [v1]
sideEffects: None
failurePolicy: Fail
clientConfig:
  service: { name: agones-controller-service, namespace: {{ quote .root.Release.Namespace }}, path: {{ .path }} }
{{- end }}

{{- /* An update of a GameServer is never sent here, so games and allocations go on while no controller runs. */}}
{{- define "regatta.admitted" -}}
{{- $accounts := .Values.agones.serviceaccount }}
{{- $prefix := printf "system:serviceaccount:%s:" .Release.Namespace -}}
rules:
  - { apiGroups: [agones.dev], apiVersions: [v1], resources: [gameservers], operations: [CREATE] }
  - { apiGroups: [agones.dev], apiVersions: [v1], resources: [fleets, gameserversets], operations: [CREATE, UPDATE] }
  - { apiGroups: [autoscaling.agones.dev], apiVersions: [v1], resources: [fleetautoscalers], operations: [CREATE, UPDATE] }
matchConditions:
  # In a takeover, Agones' controller has the same account. Its new servers lack their defaults and finalizer.
  - name: not-already-admitted
    expression: >-
      !(request.userInfo.username in {{ list (print $prefix $accounts.controller.name) (print $prefix $accounts.allocator.name) | toJson }})
      || request.resource.resource == 'gameservers' && !has(object.metadata.finalizers)
{{- end }}

{{- if .Values.agones.registerWebhooks }}
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  {{- include "regatta.registration" (dict "root" . "name" "agones-mutation-webhook" "values" "mutatingWebhook") | nindent 2 }}
webhooks:
  - name: mutations.agones.dev
    {{- include "regatta.webhook" (dict "root" . "path" "/mutate") | nindent 4 }}
    {{- include "regatta.admitted" . | nindent 4 }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  {{- include "regatta.registration" (dict "root" . "name" "agones-validation-webhook" "values" "validatingWebhook") | nindent 2 }}
webhooks:
  - name: validations.agones.dev
    {{- include "regatta.webhook" (dict "root" . "path" "/validate") | nindent 4 }}
    {{- include "regatta.admitted" . | nindent 4 }}
---
# Webhooks run in the order of their names, and this one must see the host ports that Autopilot has picked.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  {{- include "regatta.registration" (dict "root" . "name" "zzz-agones-mutation-webhook" "values" "mutatingWebhook") | nindent 2 }}
webhooks:
  - name: mutations.agones.dev
    {{- include "regatta.webhook" (dict "root" . "path" "/mutate") | nindent 4 }}
    objectSelector:
      matchLabels:
        agones.dev/port: autopilot-passthrough
    rules:
      - { apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE] }
{{- end }}
{{- if .Values.agones.registerApiService }}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  {{- include "regatta.registration" (dict "root" . "name" "v1.allocation.agones.dev" "values" "allocationApiService") | nindent 2 }}
spec:
  group: allocation.agones.dev
  version: v1
  groupPriorityMinimum: 1000
  versionPriority: 15
  service: { name: agones-controller-service, namespace: {{ quote .Release.Namespace }}, port: 8444 }
{{- end }}
