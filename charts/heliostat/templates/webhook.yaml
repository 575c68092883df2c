{{- if .Values.tpuWebhook.enabled }}
{{- $name := print (include "heliostat.fullname" .) "-webhook" }}
{{- $secret := .Values.tpuWebhook.certificateSecret }}
{{- $selector := dict "app.kubernetes.io/name" "heliostat-webhook" "app.kubernetes.io/instance" .Release.Name }}
{{- $labels := merge (dict "app.kubernetes.io/part-of" "heliostat") $selector .Values.labels }}
{{- $global := dict "name" $name "labels" $labels }}
{{- $metadata := merge (dict "namespace" .Release.Namespace) $global }}
apiVersion: v1
kind: ServiceAccount
metadata: {{ toJson $metadata }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{ toJson $global }}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [list]}
  {{- if not $secret }}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [{{ $name }}]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{ toJson $metadata }}
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [create]}
  - {apiGroups: [""], resources: [secrets], resourceNames: [{{ $name }}], verbs: [get]}
  {{- end }}
{{- range $kind := ternary (list "ClusterRole" "Role") (list "ClusterRole") (not $secret) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{ eq $kind "Role" | ternary $metadata $global | toJson }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $name }}}
subjects: [{kind: ServiceAccount, name: {{ $name }}, namespace: {{ quote $.Release.Namespace }}}]
{{- end }}
---
apiVersion: v1
kind: Service
metadata: {{ toJson $metadata }}
spec:
  selector: {{ toJson $selector }}
  ports: [{name: https, port: 443, targetPort: https}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {{ toJson $metadata }}
spec:
  replicas: {{ .Values.tpuWebhook.replicas }}
  selector: {matchLabels: {{ toJson $selector }}}
  template:
    metadata: {labels: {{ toJson $labels }}}
    spec:
      serviceAccountName: {{ $name }}
      {{- range $field := list "imagePullSecrets" "nodeSelector" "affinity" "tolerations" "priorityClassName" }}
      {{- with index $.Values $field }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      securityContext: {{ toJson .Values.podSecurityContext }}
      containers:
        - name: webhook
          image: {{ include "heliostat.image" . }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [webhook, "--bind-address=:9443"{{ if not $secret }}, --self-signed={{ $name }}{{ end }}]
          ports: [{name: https, containerPort: 9443}]
          readinessProbe: {httpGet: {path: /, port: https, scheme: HTTPS}, periodSeconds: 5}
          resources: {{ include "heliostat.resources" . }}
          securityContext: {{ toJson .Values.securityContext }}
          {{- with $secret }}
          volumeMounts: [{name: tls, mountPath: /etc/kuberay-tpu-webhook/tls, readOnly: true}]
      volumes: [{name: tls, secret: {secretName: {{ quote . }}}}]
          {{- end }}
{{- range $kind := list "Mutating" "Validating" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ $kind }}WebhookConfiguration
metadata: {{ merge (dict "annotations" $.Values.tpuWebhook.annotations) $global | toJson }}
webhooks:
  - name: tpu.heliostat.dev
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    namespaceSelector:
      matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, kube-node-lease]}]
    clientConfig:
      service: {name: {{ $name }}, namespace: {{ quote $.Release.Namespace }}, path: {{ eq $kind "Mutating" | ternary "/mutate" "/validate" }}}
      {{- with $.Values.tpuWebhook.caBundle }}
      caBundle: {{ quote . }}
      {{- end }}
    {{- if eq $kind "Mutating" }}
    rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
    # A template cannot override this label. An outage holds up only the Pods that would be useless without it.
    objectSelector: {matchExpressions: [{key: ray.io/node-type, operator: In, values: [head, worker]}]}
    matchConditions:
      - name: asks-for-tpus
        expression: >-
          object.spec.containers.exists(c, has(c.resources) && has(c.resources.limits) && 'google.com/tpu' in c.resources.limits)
    failurePolicy: Fail
    {{- else }}
    rules:
      - apiGroups: [ray.io]
        apiVersions: [v1]
        resources: [rayclusters, rayjobs, rayservices, raycronjobs]
        operations: [CREATE, UPDATE]
    failurePolicy: Ignore
    {{- end }}
{{- end }}
{{- end }}
