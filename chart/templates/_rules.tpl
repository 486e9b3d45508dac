{{- define "regatta.controllerRules" -}}
- { apiGroups: [""], resources: [events], verbs: [create, patch] }
- { apiGroups: [""], resources: [pods], verbs: [get, list, watch, create, patch, delete] }
- { apiGroups: [""], resources: [pods/log], verbs: [get] }
- { apiGroups: [""], resources: [nodes], verbs: [get, list, watch, patch] }
- apiGroups: [agones.dev]
  resources: [gameservers, gameserversets]
  verbs: [get, list, watch, create, update, patch, delete]
- { apiGroups: [agones.dev], resources: [fleets], verbs: [get, list, watch, update, patch] }
- { apiGroups: [agones.dev], resources: [fleets/status, gameserversets/status], verbs: [update, patch] }
# For owner references that block deletion.
- apiGroups: [agones.dev]
  resources: [fleets/finalizers, gameserversets/finalizers, gameservers/finalizers]
  verbs: [update]
- { apiGroups: [autoscaling.agones.dev], resources: [fleetautoscalers], verbs: [get, list, watch, patch] }
- { apiGroups: [autoscaling.agones.dev], resources: [fleetautoscalers/status], verbs: [update, patch] }
# Post-mortems are kept on Leases in each game namespace.
- { apiGroups: [coordination.k8s.io], resources: [leases], verbs: [list, create] }
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames:
    {{- range $ring := list "failures" "endings" }}
    {{- range until 10 }}
    - regatta-{{ $ring }}-{{ . }}
    {{- end }}
    {{- end }}
  verbs: [update]
{{ include "regatta.registrationRules" . }}
{{- end }}

{{- define "regatta.registrationRules" -}}
# To keep their caBundle current.
- apiGroups: [admissionregistration.k8s.io]
  resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
  resourceNames: [agones-mutation-webhook, zzz-agones-mutation-webhook, agones-validation-webhook]
  verbs: [list, watch, update]
- apiGroups: [apiregistration.k8s.io]
  resources: [apiservices]
  resourceNames: [v1.allocation.agones.dev]
  verbs: [list, watch, update]
# To recognise GKE Autopilot.
- apiGroups: [admissionregistration.k8s.io]
  resources: [mutatingwebhookconfigurations]
  resourceNames:
    - workload-defaulter.config.common-webhooks.networking.gke.io
    - sasecret-redacter.config.common-webhooks.networking.gke.io
  verbs: [get]
{{- end }}

{{/* In the installation's own namespace. */}}
{{- define "regatta.controllerHomeRules" -}}
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [agones-controller-lock]
  verbs: [get, list, watch, update]
- { apiGroups: [""], resources: [secrets], verbs: [create] }
- apiGroups: [""]
  resources: [secrets]
  resourceNames:
    - regatta-internal-ca
    - regatta-internal-tls
    - regatta-allocator-ca
    - allocator-tls
    - allocator-tls-ca
    - allocator-client-ca
  verbs: [list, watch, update]
- { apiGroups: [""], resources: [secrets], resourceNames: [regatta-last-logs], verbs: [get, update] }
{{- with include "regatta.ownApiSecret" . }}
- { apiGroups: [""], resources: [secrets], resourceNames: [{{ quote . }}], verbs: [list, watch] }
{{- end }}
- apiGroups: [""]
  resources: [services]
  resourceNames: [{{ quote .Values.agones.allocator.service.name }}]
  verbs: [list, watch]
{{- end }}

{{/* In each game namespace. */}}
{{- define "regatta.controllerGameRules" -}}
- { apiGroups: [""], resources: [secrets], verbs: [create] }
- { apiGroups: [""], resources: [secrets], resourceNames: [allocator-client.default], verbs: [list, watch, update] }
{{- end }}

{{- define "regatta.allocatorRules" -}}
- { apiGroups: [""], resources: [events], verbs: [create, patch] }
- { apiGroups: [""], resources: [nodes], verbs: [list, watch] }
- { apiGroups: [agones.dev], resources: [gameservers], verbs: [get, list, watch, update, patch] }
- { apiGroups: [agones.dev], resources: [fleets, gameserversets], verbs: [get, list, watch] }
- { apiGroups: [autoscaling.agones.dev], resources: [fleetautoscalers], verbs: [get, list, watch, patch] }
# A multi-cluster policy names a Secret in the request's namespace, which may be any.
- { apiGroups: [multicluster.agones.dev], resources: [gameserverallocationpolicies], verbs: [get, list, watch] }
- { apiGroups: [""], resources: [secrets], verbs: [get] }
# To show a failed game's last log only to those who may read Pod logs.
- { apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create] }
# To count and expire idempotency keys.
- { apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, list, watch] }
{{- end }}

{{/* The writer's Lease at home, and one for each idempotency key in the game namespaces. */}}
{{- define "regatta.allocatorLeaseRules" -}}
- { apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create, update, delete] }
{{- end }}

{{- define "regatta.allocatorHomeRules" -}}
- apiGroups: [""]
  resources: [secrets]
  resourceNames: {{ list "regatta-internal-tls" "allocator-tls" "allocator-client-ca" (include "regatta.ownApiSecret" .) | compact | toJson }}
  verbs: [list, watch]
{{- end }}

{{/* The bridge stands in for the controller's admission and for the allocator. */}}
{{- define "regatta.takeoverRules" -}}
{{ include "regatta.registrationRules" . }}
{{ include "regatta.allocatorRules" . }}
{{ include "regatta.allocatorLeaseRules" . }}
- { apiGroups: [""], resources: [configmaps], resourceNames: [extension-apiserver-authentication], verbs: [list, watch] }
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [allocator-tls, allocator-tls-ca, allocator-client-ca, allocator-client.default]
  verbs: [patch]
- apiGroups: [rbac.authorization.k8s.io]
  resources: [clusterroles, clusterrolebindings]
  resourceNames: [regatta-takeover]
  verbs: [get, patch, delete]
{{- end }}

{{- define "regatta.takeoverHomeRules" -}}
{{ include "regatta.controllerHomeRules" . }}
- { apiGroups: [""], resources: [pods], verbs: [list, watch] }
- apiGroups: ["", apps, rbac.authorization.k8s.io]
  resources: [serviceaccounts, deployments, roles, rolebindings]
  resourceNames: [regatta-takeover]
  verbs: [patch, delete]
{{- end }}

{{/*
Takes `root`, `name`, `account` and `rules`, and optionally `namespace`, `bindingName` and `annotations`.
A role, in that namespace or for the cluster, and its binding to an account of the installation.
*/}}
{{- define "regatta.grant" -}}
{{- $kind := empty .namespace | ternary "ClusterRole" "Role" }}
{{- $metadata := merge (pick . "namespace" "annotations") (dict "labels" (include "regatta.labels" .root | fromYaml)) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{ merge (dict "name" .name) $metadata | toJson }}
rules: {{- .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{ merge (dict "name" (.bindingName | default .name)) $metadata | toJson }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ quote .name }} }
subjects: [{ kind: ServiceAccount, name: {{ quote .account }}, namespace: {{ quote .root.Release.Namespace }} }]
{{- end }}
