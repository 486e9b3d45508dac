{{- include "regatta.check" . }}
{{- if .Values.agones.crds.install }}
{{- $games := .Values.gameservers }}
{{- $podTemplate := .Files.Get "generated/pod-template.json" }}
{{- if $games.podPreserveUnknownFields }}
{{- $podTemplate = toJson (dict "type" "object" "x-kubernetes-preserve-unknown-fields" true) }}
{{- end }}
{{- $selectable := list }}
{{- range $games.selectableFields }}
{{- $selectable = append $selectable (dict "jsonPath" .) }}
{{- end }}
{{- range $path, $spec := .Files.Glob "generated/crds/*.yaml" }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: {{ base $path | trimSuffix ".yaml" }}
  labels: {{- include "regatta.labels" $ | nindent 4 }}
  annotations: {{- include "regatta.keep" $ | nindent 4 }}
spec:
  {{- toString $spec
    | replace "LIST_ITEMS_MAX" (int $games.lists.maxItems | toString)
    | replace "SELECTABLE_FIELDS" (toJson $selectable)
    | replace "POD_TEMPLATE" $podTemplate
    | nindent 2 }}
{{- end }}
{{- end }}
