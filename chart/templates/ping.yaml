{{- $ping := .Values.agones.ping }}
{{- if $ping.install }}
{{- include "regatta.workload" (dict "root" . "role" "ping") }}
{{- range $name, $protocol := dict "http" "TCP" "udp" "UDP" }}
{{- $values := get $ping $name }}
{{- if $values.expose }}
{{- $port := dict "portName" $name "port" $values.port "targetPort" 8080 "protocol" $protocol "nodePort" $values.nodePort }}
{{- include "regatta.publicService" (dict "root" $ "role" "ping" "name" (printf "agones-ping-%s-service" $name) "values" $values "ports" (list $port)) }}
{{- end }}
{{- end }}
{{- end }}
