{{/* What the values schema cannot say. */}}
{{- define "regatta.check" -}}
{{- if not .Values.regatta.image.repository }}
{{- fail "regatta.image.repository is required: no image is published yet, so build and push one (docs/kubernetes.md)" }}
{{- end }}

{{- $gates := .Files.Get "generated/gates.yaml" | fromYaml }}
{{- range splitList "&" .Values.agones.featureGates | compact }}
{{- $gate := splitn "=" 2 . }}
{{- if not (has $gate._0 $gates.names) }}
{{- fail (printf "agones.featureGates: unknown feature gate %q; the gates are %s" $gate._0 (join ", " $gates.names)) }}
{{- else if not (has $gate._1 $gates.words) }}
{{- fail (printf "agones.featureGates: %s must be true or false, not %q" $gate._0 $gate._1) }}
{{- end }}
{{- end }}

{{- $ranges := include "regatta.portRanges" . | fromJson }}
{{- range $name, $range := $ranges }}
{{- if gt $range.min $range.max }}
{{- fail (printf "gameservers: port range %q must run upwards" $name) }}
{{- end }}
{{- range $otherName, $other := $ranges }}
{{- if and (lt $name $otherName) (le $range.min $other.max) (le $other.min $range.max) }}
{{- fail (printf "gameservers: port ranges %q and %q overlap" $name $otherName) }}
{{- end }}
{{- end }}
{{- end }}

{{- $sidecarNeedMi := 48 }}
{{- $limit := toJson .Values.agones.image.sdk.memoryLimit | trimAll "\"" }}
{{- $units := dict "" 1 "m" 0.001 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776 }}
{{- $bytes := mulf (regexFind "^[0-9.]+" $limit) (get $units (regexFind "[A-Za-z]*$" $limit)) }}
{{- if and (gt $bytes 0.0) (lt $bytes (mulf $sidecarNeedMi 1048576)) }}
{{- fail (printf "agones.image.sdk.memoryLimit: %s is below the %dMi that the sidecar needs; one that runs out ends its match" $limit $sidecarNeedMi) }}
{{- end }}

{{- range $name, $role := pick .Values.agones "controller" "allocator" }}
{{- if ne (empty $role.tlsCert) (empty $role.tlsKey) }}
{{- fail (printf "agones.%s: tlsCert and tlsKey must be given together" $name) }}
{{- end }}
{{- end }}

{{- $listeners := include "regatta.listeners" . | fromJsonArray }}
{{- if and .Values.agones.allocator.install (empty $listeners) }}
{{- fail "agones.allocator.service: enable http or grpc, or set agones.allocator.install=false" }}
{{- end }}
{{- end }}
