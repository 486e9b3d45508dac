{{- $agones := .Values.agones }}
{{- $allocator := $agones.allocator.serviceMetrics }}
{{- $services := dict
  "controller" (dict "name" "agones-controller-metrics-service" "annotations" dict "http" (dict "portName" "metrics" "port" 8080))
  "allocator" $allocator }}
{{- range $role, $service := $services }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ quote $service.name }}
  namespace: {{ quote $.Release.Namespace }}
  labels:
    {{ include "regatta.roleLabel" $role }}
    {{- include "regatta.labels" $ | nindent 4 }}
  annotations: {{ toJson $service.annotations }}
spec:
  selector:
    {{ include "regatta.roleLabel" $role }}
  ports:
    - { name: {{ quote $service.http.portName }}, port: {{ $service.http.port }}, targetPort: http }
{{- if and $agones.metrics.prometheusEnabled $agones.metrics.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: agones-{{ $role }}-monitor
  namespace: {{ quote $.Release.Namespace }}
  labels: {{ merge dict $agones.metrics.serviceMonitor.additionalLabels (include "regatta.labels" $ | fromYaml) | toJson }}
spec:
  selector:
    matchLabels:
      {{ include "regatta.roleLabel" $role }}
  endpoints:
    - port: {{ quote $service.http.portName }}
      path: /metrics
      interval: {{ quote $agones.metrics.serviceMonitor.interval }}
      # Otherwise a game's `namespace` label would be replaced by the scraped Pod's.
      honorLabels: true
{{- end }}
{{- end }}
