{{/* Takes `root` and `role`. Where a Pod may run, and as whom. */}}
{{- define "regatta.placement" -}}
{{- $agones := .root.Values.agones }}
{{- $values := get $agones .role }}
{{- $systemNodes := dict "matchExpressions" (list (dict "key" "agones.dev/agones-system" "operator" "Exists")) -}}
securityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  seccompProfile: { type: RuntimeDefault }
enableServiceLinks: false
{{- with $agones.priorityClassName }}
priorityClassName: {{ quote . }}
{{- end }}
{{- with include "regatta.pullSecret" .root }}
imagePullSecrets: [{ name: {{ quote . }} }]
{{- end }}
{{- range $field := list "nodeSelector" "tolerations" "topologySpreadConstraints" "affinity" }}
{{- with get $values $field }}
{{ $field }}: {{ toJson . }}
{{- end }}
{{- end }}
{{- if not $values.affinity }}
affinity:
  nodeAffinity:
    {{- if $agones.requireDedicatedNodes }}
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms: [{{ toJson $systemNodes }}]
    {{- else }}
    preferredDuringSchedulingIgnoredDuringExecution:
      - { weight: 1, preference: {{ toJson $systemNodes }} }
    {{- end }}
{{- end }}
{{- end }}

{{/* Takes `root`, `role` and optionally `task`. The parts of a container that every role shares. */}}
{{- define "regatta.container" -}}
{{- $values := get .root.Values.agones .role -}}
name: agones-{{ .role }}
image: {{ include "regatta.image" .root | quote }}
imagePullPolicy: {{ .root.Values.regatta.image.pullPolicy }}
# Left to itself, V8 doubles its young generation for as long as there is work, which looks like a leak.
command: [node, --max-semi-space-size=8, /app/dist/roles.js, {{ .task | default .role }}]
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- with $values.resources }}
resources: {{ toJson . }}
{{- end }}
env:
  - { name: POD_NAME, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
  - { name: POD_IP, valueFrom: { fieldRef: { fieldPath: status.podIP } } }
  {{- $ours := dict "FEATURE_GATES" .root.Values.agones.featureGates "LOG_LEVEL" $values.logLevel }}
  {{- /* Kubernetes would expand `$(NAME)` in a user's text. */}}
  {{- $_ := set $ours "REGATTA_CONFIG" (include "regatta.config" .root | fromYaml | toJson | replace "$" "$$") }}
  {{- range $values.env }}
  {{- $_ := unset $ours .name }}
  - {{ toJson . }}
  {{- end }}
  {{- range $name, $value := $ours }}
  {{- if $value }}
  - { name: {{ $name }}, value: {{ toJson $value }} }
  {{- end }}
  {{- end }}
{{- end }}

{{/* Takes `root`, `role`, `account` and optionally `task`. */}}
{{- define "regatta.podSpec" -}}
{{- $agones := .root.Values.agones }}
{{- $values := get $agones .role }}
{{- $readiness := $values.readiness | default (dict "periodSeconds" 3) }}
{{- include "regatta.placement" . }}
{{- if .account }}
serviceAccountName: {{ quote .account }}
{{- if $agones.extensions.hostNetwork }}
hostNetwork: true
dnsPolicy: ClusterFirstWithHostNet
{{- end }}
{{- else }}
automountServiceAccountToken: false
{{- end }}
terminationGracePeriodSeconds: {{ add .root.Values.regatta.drainSeconds 35 }}
containers:
  - {{ include "regatta.container" . | indent 4 | trim }}
    ports:
      - { name: http, containerPort: {{ include "regatta.httpPort" . }} }
      {{- if eq .role "controller" }}
      - { name: webhooks, containerPort: {{ $agones.extensions.webhooks.port }} }
      {{- if eq (.task | default "") "bridge" }}
      - { name: allocation-api, containerPort: {{ .root.Values.regatta.allocator.apiPort }} }
      {{- end }}
      {{- else if eq .role "allocator" }}
      - { name: allocation-api, containerPort: {{ .root.Values.regatta.allocator.apiPort }} }
      - { name: peers, containerPort: {{ .root.Values.regatta.allocator.peerPort }} }
      {{- $ports := dict }}
      {{- range include "regatta.listeners" .root | fromJsonArray | reverse }}
      {{- $_ := set $ports (toString .targetPort) (.rest | ternary "https" "grpc") }}
      {{- end }}
      {{- range $port, $name := $ports }}
      - { name: {{ $name }}, containerPort: {{ $port }} }
      {{- end }}
      {{- end }}
    startupProbe:
      httpGet: { path: /live, port: http }
      periodSeconds: 1
      timeoutSeconds: 5
      failureThreshold: 180
    livenessProbe: {{ merge (dict "httpGet" (dict "path" "/live" "port" "http")) $values.healthCheck | toJson }}
    readinessProbe: {{ merge (dict "httpGet" (dict "path" "/ready" "port" "http") "timeoutSeconds" 5) $readiness | toJson }}
{{- end }}

{{- define "regatta.httpPort" -}}
{{- $agones := .root.Values.agones }}
{{- get (dict "controller" $agones.controller.http.port "allocator" $agones.allocator.serviceMetrics.http.port "ping" 8080) .role }}
{{- end }}

{{/* Takes `root`, `role` and `account`. A role's Deployment and its budget. */}}
{{- define "regatta.workload" -}}
{{- $agones := .root.Values.agones }}
{{- $values := get $agones .role }}
{{- $selector := printf "%s\n%s" (include "regatta.roleLabel" .role) (include "regatta.releaseLabels" .root) | fromYaml }}
{{- $labels := merge (dict "app.kubernetes.io/name" "regatta") $selector }}
{{- $annotations := dict }}
{{- if and .account $agones.metrics.prometheusEnabled $agones.metrics.prometheusServiceDiscovery }}
{{- $annotations = dict "prometheus.io/scrape" "true" "prometheus.io/port" (include "regatta.httpPort" .) "prometheus.io/path" "/metrics" }}
{{- end }}
{{- if and (eq .role "controller") (eq (int $values.replicas) 1) }}
{{- $_ := set $annotations "cluster-autoscaler.kubernetes.io/safe-to-evict" (toString $values.safeToEvict) }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: agones-{{ .role }}
  namespace: {{ .root.Release.Namespace | quote }}
  labels: {{ toJson $labels }}
spec:
  replicas: {{ $values.replicas }}
  selector:
    matchLabels: {{ toJson $selector }}
  strategy: {{ $values.updateStrategy | default (dict "type" "RollingUpdate" "rollingUpdate" (dict "maxSurge" "100%" "maxUnavailable" 0)) | toJson }}
  template:
    metadata:
      labels: {{ merge (empty .account | ternary dict (dict "regatta/serves-api" "true")) $labels $values.labels | toJson }}
      annotations: {{ merge dict $values.annotations $annotations | toJson }}
    spec:
      {{- include "regatta.podSpec" . | nindent 6 }}
{{- if and $values.pdb.enabled (gt (int $values.replicas) 1) }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: agones-{{ .role }}-pdb
  namespace: {{ .root.Release.Namespace | quote }}
  labels: {{ toJson $labels }}
spec:
  {{- if eq (toString $values.pdb.maxUnavailable) "" }}
  minAvailable: {{ toJson $values.pdb.minAvailable }}
  {{- else }}
  maxUnavailable: {{ toJson $values.pdb.maxUnavailable }}
  {{- end }}
  selector:
    matchLabels: {{ toJson $selector }}
{{- end }}
{{- end }}

{{/* Takes `root`, `role`, `name`, `values` and `ports`. A Service that clients outside the cluster may use. */}}
{{- define "regatta.publicService" -}}
{{- $values := .values }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ quote .name }}
  namespace: {{ .root.Release.Namespace | quote }}
  labels:
    component: {{ .role }}
    {{- include "regatta.labels" .root | nindent 4 }}
  annotations: {{ toJson $values.annotations }}
spec:
  type: {{ $values.serviceType }}
  selector:
    {{ include "regatta.roleLabel" .role }}
  ports:
    {{- range .ports }}
    - name: {{ quote .portName }}
      port: {{ .port }}
      targetPort: {{ .targetPort }}
      protocol: {{ .protocol | default "TCP" }}
      {{- with .appProtocol }}
      appProtocol: {{ quote . }}
      {{- end }}
      {{- if and .nodePort (ne $values.serviceType "ClusterIP") }}
      nodePort: {{ .nodePort }}
      {{- end }}
    {{- end }}
  {{- $fields := list "clusterIP" "ipFamilyPolicy" "ipFamilies" }}
  {{- if ne $values.serviceType "ClusterIP" }}
  {{- $fields = append $fields "externalTrafficPolicy" }}
  {{- end }}
  {{- if eq $values.serviceType "LoadBalancer" }}
  {{- $fields = concat $fields (list "loadBalancerIP" "loadBalancerSourceRanges") }}
  {{- end }}
  {{- range $field := $fields }}
  {{- with get $values $field }}
  {{ $field }}: {{ toJson . }}
  {{- end }}
  {{- end }}
{{- end }}
