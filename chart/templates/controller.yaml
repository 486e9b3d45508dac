{{- $agones := .Values.agones }}
{{- include "regatta.workload" (dict "root" . "role" "controller" "account" $agones.serviceaccount.controller.name) }}
---
# Everything that the API server calls is behind one name, so that one certificate serves it all. A named target
# port leads only to the Pods that have it: admission to controllers, allocation to allocators.
apiVersion: v1
kind: Service
metadata:
  name: agones-controller-service
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "regatta.labels" . | nindent 4 }}
spec:
  selector:
    regatta/serves-api: "true"
  ports:
    - { name: webhooks, port: 443, targetPort: webhooks }
    - { name: allocation-api, port: 8444, targetPort: allocation-api }
{{- if and $agones.controller.tlsCert (not $agones.controller.generateTLS) (not $agones.controller.disableSecret) }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "regatta.ownApiSecret" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "regatta.labels" . | nindent 4 }}
type: Opaque
data:
  server.crt: {{ b64enc $agones.controller.tlsCert }}
  server.key: {{ b64enc $agones.controller.tlsKey }}
{{- end }}
{{- if $agones.createPriorityClass }}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: {{ quote $agones.priorityClassName }}
  labels: {{- include "regatta.labels" . | nindent 4 }}
value: 1000000
description: For Regatta's own Pods, which must find room on a cluster full of game servers.
{{- end }}
{{- if .Values.regatta.flowSchema }}
---
# Without this, Lease renewals queue with the writes of every sidecar, and a burst can cost the leadership.
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata:
  name: regatta-leader-election
  labels: {{- include "regatta.labels" . | nindent 4 }}
spec:
  priorityLevelConfiguration: { name: leader-election }
  matchingPrecedence: 200
  distinguisherMethod: { type: ByUser }
  rules:
    - subjects:
        {{- range list $agones.serviceaccount.controller.name $agones.serviceaccount.allocator.name }}
        - kind: ServiceAccount
          serviceAccount: { name: {{ quote . }}, namespace: {{ quote $.Release.Namespace }} }
        {{- end }}
      resourceRules:
        - apiGroups: [coordination.k8s.io]
          resources: [leases]
          verbs: [get, create, update]
          namespaces: [{{ quote .Release.Namespace }}]
{{- end }}
