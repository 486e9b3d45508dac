{{- /* RBAC can only grant the SDK's account every GameServer in its namespace. This narrows that to its own. */}}
{{- if .Values.regatta.restrictSdkAccount }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: regatta-sdk
  labels: {{- include "regatta.labels" . | nindent 4 }}
  annotations: {{- include "regatta.keep" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - { apiGroups: [agones.dev], apiVersions: ["*"], resources: [gameservers], operations: [UPDATE] }
  matchConditions:
    - name: sdk-account
      expression: >-
        request.userInfo.username.startsWith('system:serviceaccount:')
        && request.userInfo.username.endsWith({{ printf ":%s" .Values.agones.serviceaccount.sdk.name | toJson }})
  variables:
    {{- range $side, $object := dict "new" "object" "old" "oldObject" }}
    - { name: {{ $side }}Labels, expression: "{{ $object }}.metadata.?labels.orValue({})" }
    - { name: {{ $side }}Annotations, expression: "{{ $object }}.metadata.?annotations.orValue({})" }
    {{- end }}
  validations:
    - message: the SDK's account may change only its own Pod's GameServer
      reason: Forbidden
      expression: >-
        request.userInfo.username.split(':')[2] == request.namespace
        && request.userInfo.?extra['authentication.kubernetes.io/pod-name'].orValue([]) == [request.name]
    - message: the SDK's account may not change a GameServer's spec, owners, finalizers or placement
      reason: Forbidden
      expression: >-
        object.spec == oldObject.spec
        {{- range list "metadata.?finalizers" "metadata.?ownerReferences" "status.?address" "status.?nodeName" "status.?ports" "status.?eviction" }}
        && object.{{ . }} == oldObject.{{ . }}
        {{- end }}
    - message: the SDK's account may only add its Pod's addresses
      reason: Forbidden
      expression: >-
        object.status.?addresses == oldObject.status.?addresses
        || object.status.addresses.filter(a, a.type != 'PodIP') == oldObject.status.addresses.filter(a, a.type != 'PodIP')
    - message: the SDK's account may not set this state
      reason: Forbidden
      expression: >-
        object.status.state == oldObject.status.state
        || object.status.state in ['RequestReady', 'Ready', 'Reserved', 'Allocated', 'Shutdown', 'Unhealthy']
        && oldObject.status.state != 'Shutdown'
    {{- $sdkAnnotations := list "agones.dev/last-allocated" "status.regatta/end-cause" "status.regatta/sdk-receipt" }}
    {{- range $map, $alsoAllowed := dict "Labels" list "Annotations" $sdkAnnotations }}
    - message: the SDK's account may change only {{ lower $map }} under agones.dev/sdk-
      reason: Forbidden
      expression: >-
        [variables.new{{ $map }}, variables.old{{ $map }}].all(side, side.all(key,
        key.startsWith('agones.dev/sdk-'){{ with $alsoAllowed }} || key in {{ toJson . }}{{ end }}
        || variables.new{{ $map }}[?key] == variables.old{{ $map }}[?key]))
    {{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: regatta-sdk
  labels: {{- include "regatta.labels" . | nindent 4 }}
  annotations: {{- include "regatta.keep" . | nindent 4 }}
spec:
  policyName: regatta-sdk
  validationActions: [Deny]
{{- end }}
