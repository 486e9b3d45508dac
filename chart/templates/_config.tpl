{{/* The allocator's listeners: one for both protocols when their ports are equal. */}}
{{- define "regatta.listeners" -}}
{{- $http := .Values.agones.allocator.service.http }}
{{- $grpc := .Values.agones.allocator.service.grpc }}
{{- $listeners := list }}
{{- if .Values.agones.allocator.install }}
{{- $isShared := and $http.enabled $grpc.enabled (eq (int $http.port) (int $grpc.port)) }}
{{- if $http.enabled }}
{{- $listeners = append $listeners (merge (dict "rest" true "grpc" $isShared) $http) }}
{{- end }}
{{- if and $grpc.enabled (not $isShared) }}
{{- $listeners = append $listeners (merge (dict "rest" false "grpc" true) $grpc) }}
{{- end }}
{{- end }}
{{- toJson $listeners }}
{{- end }}

{{- define "regatta.portRanges" -}}
{{- $games := .Values.gameservers }}
{{- $ranges := dict "default" (dict "min" $games.minPort "max" $games.maxPort) }}
{{- range $name, $bounds := $games.additionalPortRanges }}
{{- $_ := set $ranges $name (dict "min" (first $bounds) "max" (last $bounds)) }}
{{- end }}
{{- toJson $ranges }}
{{- end }}

{{/* What the processes are told, as `Config` in src/kubernetes/config.ts. */}}
{{- define "regatta.config" -}}
{{- $agones := .Values.agones }}
{{- $allocator := $agones.allocator }}
{{- $sdk := $agones.image.sdk }}
{{- $resources := dict }}
{{- range $side, $amounts := dict "requests" (dict "cpu" $sdk.cpuRequest "memory" $sdk.memoryRequest) "limits" (dict "cpu" $sdk.cpuLimit "memory" $sdk.memoryLimit) }}
{{- range $name, $amount := $amounts }}
{{- if ne (toString $amount) "0" }}
{{- $_ := merge $resources (dict $side (dict $name (toJson $amount | trimAll "\""))) }}
{{- end }}
{{- end }}
{{- end }}
{{- $makesSecrets := and $allocator.install (not $allocator.disableSecretCreation) (not $allocator.disableTLS) -}}
cloudProduct: {{ $agones.cloudProduct }}
servesMetrics: {{ $agones.metrics.prometheusEnabled }}
drainSeconds: {{ .Values.regatta.drainSeconds }}
gameNamespaces: {{ toJson .Values.gameservers.namespaces }}
settings:
  portRanges: {{ include "regatta.portRanges" . }}
  listItemsMax: {{ int .Values.gameservers.lists.maxItems }}
  createsPerRound: {{ int $agones.controller.maxGameServerCreationsPerBatch }}
  removalsPerRound: {{ int $agones.controller.maxGameServerDeletionsPerBatch }}
  startingMax: {{ int $agones.controller.maxPodPendingCount }}
  sidecar:
    image: {{ include "regatta.image" . | quote }}
    alwaysPull: {{ or $sdk.alwaysPull (eq .Values.regatta.image.pullPolicy "Always") }}
    {{- with include "regatta.pullSecret" . }}
    pullSecret: {{ quote . }}
    {{- end }}
    resources: {{ toJson $resources }}
    runAsUser: 1000
    serviceAccount: {{ quote $agones.serviceaccount.sdk.name }}
{{- with include "regatta.ownApiSecret" . }}
ownApiSecret:
  name: {{ quote . }}
  items: {{ $agones.extensions.customCertSecretPath | default $agones.controller.customCertSecretPath | toJson }}
{{- end }}
controller:
  httpPort: {{ $agones.controller.http.port }}
  webhookPort: {{ $agones.extensions.webhooks.port }}
allocator:
  httpPort: {{ $allocator.serviceMetrics.http.port }}
  apiPort: {{ .Values.regatta.allocator.apiPort }}
  peerPort: {{ .Values.regatta.allocator.peerPort }}
  listeners:
  {{- range include "regatta.listeners" . | fromJsonArray }}
    - { port: {{ .targetPort }}, rest: {{ .rest }}, grpc: {{ .grpc }} }
  {{- else }} []
  {{- end }}
  security: {{ if $allocator.disableTLS }}none{{ else if $allocator.disableMTLS }}tls{{ else }}mutual{{ end }}
  serviceName: {{ quote $allocator.service.name }}
  hosts: {{ append .Values.regatta.allocator.hosts $allocator.service.loadBalancerIP | compact | toJson }}
  clientCAs: {{ values $allocator.clientCAs | sortAlpha | toJson }}
  makesServerCertificate: {{ and $makesSecrets $allocator.generateTLS }}
  makesClientCertificates: {{ and $makesSecrets $allocator.generateClientTLS }}
  unallocatedStatusCode: {{ $allocator.service.http.unallocatedStatusCode }}
  callTimeout: {{ $allocator.remoteAllocationTimeout }}
  clusterTimeout: {{ $allocator.totalRemoteAllocationTimeout }}
ping:
  response: {{ quote $agones.ping.http.response }}
  rateLimit: {{ int $agones.ping.udp.rateLimit }}
{{- end }}
