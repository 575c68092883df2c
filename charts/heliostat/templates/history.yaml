{{- define "heliostat.historyLabels" -}}
app.kubernetes.io/name: heliostat-history
app.kubernetes.io/component: history
app.kubernetes.io/part-of: heliostat
{{- with .Values.labels }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{- define "heliostat.historyRules" -}}
- {apiGroups: [ray.io], resources: [rayclusters, rayjobs, rayservices], verbs: [get, list, watch]}
- {apiGroups: [""], resources: [pods], verbs: [list, watch]}
- {apiGroups: [""], resources: [pods/log, secrets, configmaps, namespaces], verbs: [get]}
- {apiGroups: [""], resources: [events], verbs: [list]}
{{- if .Values.console.enabled }}
- {apiGroups: [ray.io], resources: [raycronjobs], verbs: [list, watch]}
- {apiGroups: [heliostat.dev], resources: [rayclusterpools], verbs: [list, watch]}
- {apiGroups: [""], resources: [events], verbs: [watch]}
{{- end }}
{{- if .Values.useKubernetesProxy }}
- {apiGroups: [""], resources: [pods/portforward], verbs: [get, create]}
{{- end }}
{{- if include "heliostat.watched" . }}
- {apiGroups: [rbac.authorization.k8s.io], resources: [roles], verbs: [get, delete]}
{{- else }}
- {apiGroups: [""], resources: [namespaces], verbs: [list]}
- {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
- {apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests], verbs: [get, delete]}
{{- end }}
{{- end }}

{{/* Anybody may call the recorder. It shows each caller only what Kubernetes lets them read. */}}
{{- define "heliostat.historyCallRules" -}}
- {apiGroups: [""], resources: [services/proxy], resourceNames: ["https:heliostat-history:8443"], verbs: [get, delete]}
- {apiGroups: [""], resources: [persistentvolumeclaims], resourceNames: [heliostat-history], verbs: [get]}
{{- end }}

{{/* To find the recorder, and to make a ticket that shows it who is calling. */}}
{{- define "heliostat.historyTicketRules" -}}
{{- if include "heliostat.watched" . -}}
- {apiGroups: [rbac.authorization.k8s.io], resources: [roles], verbs: [create]}
- {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], resourceNames: [heliostat-history], verbs: [get]}
{{- else -}}
- {apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests], verbs: [create]}
- {apiGroups: [rbac.authorization.k8s.io], resources: [clusterrolebindings], resourceNames: [heliostat-history], verbs: [get]}
{{- end }}
{{- end }}

{{/* A role. Takes root, name, namespace, rules, and boundTo, which is recorder, everybody or nobody. */}}
{{- define "heliostat.historyRole" -}}
{{- $kind := .namespace | empty | ternary "ClusterRole" "Role" }}
{{- range $suffix := eq .boundTo "nobody" | ternary (list "") (list "" "Binding") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}{{ $suffix }}
metadata:
  name: {{ $.name }}
  {{- with $.namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "heliostat.historyLabels" $.root | nindent 4 }}
{{- if $suffix }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $.name }}}
subjects:
  - {kind: ServiceAccount, name: heliostat-history, namespace: {{ $.root.Release.Namespace | quote }}}
  {{- if eq $.boundTo "everybody" }}
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}
  {{- end }}
{{- else }}
rules: {{- include $.rules $.root | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}

{{- if include "heliostat.hasHistory" . }}
{{- $history := .Values.history }}
{{- $watched := include "heliostat.watched" . }}
{{- $console := .Values.console }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: heliostat-history
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "heliostat.historyLabels" . | nindent 4 }}
  {{- with $history.serviceAccountAnnotations }}
  annotations: {{ toJson . }}
  {{- end }}
{{- if .Values.rbacEnable }}
{{- include "heliostat.historyRole" (dict "root" . "name" "heliostat-history-caller" "namespace" .Release.Namespace "rules" "heliostat.historyCallRules" "boundTo" "everybody") }}
{{- if or (not .Values.singleNamespaceInstall) .Values.crNamespacedRbacEnable }}
{{- range splitList "," $watched | uniq }}
{{- include "heliostat.historyRole" (dict "root" $ "name" "heliostat-history" "namespace" . "rules" "heliostat.historyRules" "boundTo" "recorder") }}
{{- include "heliostat.historyRole" (dict "root" $ "name" (empty . | ternary "heliostat-history-caller" "heliostat-history-reader") "namespace" . "rules" "heliostat.historyTicketRules" "boundTo" (empty . | ternary "everybody" "nobody")) }}
{{- end }}
{{- end }}
{{- end }}
{{- if not $history.s3 }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: heliostat-history
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "heliostat.historyLabels" . | nindent 4 }}
  annotations: {helm.sh/resource-policy: keep}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: {{ quote $history.size }}}}
  {{- with $history.storageClassName }}
  storageClassName: {{ quote . }}
  {{- end }}
{{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: heliostat-history
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "heliostat.historyLabels" . | nindent 4 }}
spec:
  selector: {app.kubernetes.io/name: heliostat-history}
  ports:
    - {name: http, port: 8080, targetPort: http}
    - {name: api, port: 8443, targetPort: api}
    {{- if $console.enabled }}
    - {name: console, port: 8090, targetPort: console}
    {{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: heliostat-history
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "heliostat.historyLabels" . | nindent 4 }}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: heliostat-history}
  template:
    metadata:
      labels: {{- include "heliostat.historyLabels" . | nindent 8 }}
      {{- with .Values.annotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      serviceAccountName: heliostat-history
      {{- range $field := list "imagePullSecrets" "nodeSelector" "affinity" "tolerations" "priorityClassName" }}
      {{- with index $.Values $field }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      {{- $group := dict "fsGroup" $history.fsGroup "fsGroupChangePolicy" "OnRootMismatch" }}
      {{- if or (not $history.fsGroup) (.Capabilities.APIVersions.Has "security.openshift.io/v1") }}{{ $group = dict }}{{ end }}
      securityContext: {{ merge (deepCopy (.Values.podSecurityContext | default dict)) $group | toJson }}
      containers:
        - name: recorder
          image: {{ include "heliostat.image" . }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - recorder
            - --index-dir=/data/index
            - --scratch-dir=/scratch
            - {{ print "--store=" ($history.s3 | default "/data/store") | quote }}
            - {{ print "--max-age=" $history.maxAge | quote }}
            - --max-size={{ mul (div (include "heliostat.amount" $history.size | float64 | int64) 5) 4 }}
            {{- if .Values.useKubernetesProxy }}
            - --use-kubernetes-proxy=true
            {{- end }}
            {{- with $watched }}
            - --watch-namespace={{ . }}
            {{- end }}
            {{- if $console.enabled }}
            - --console-addr=:8090
            {{- range $flag, $value := dict "console-url" (include "heliostat.consoleUrl" .) "oidc-issuer" $console.oidc.issuer "oidc-client-id" $console.oidc.clientId "oidc-scopes" (join "," $console.oidc.scopes) }}
            {{- with $value }}
            - {{ printf "--%s=%v" $flag . | quote }}
            {{- end }}
            {{- end }}
            {{- end }}
            {{- range $history.extraArgs }}
            - {{ quote . }}
            {{- end }}
          {{- with $history.env }}
          env: {{ toJson . }}
          {{- end }}
          {{- with list $history.secret (and $console.enabled $console.oidc.secret) | compact }}
          envFrom:
            {{- range . }}
            - secretRef: {name: {{ quote . }}}
            {{- end }}
          {{- end }}
          ports:
            - {name: http, containerPort: 8080}
            - {name: api, containerPort: 8443}
            {{- if $console.enabled }}
            - {name: console, containerPort: 8090}
            {{- end }}
          livenessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 12}
          readinessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, timeoutSeconds: 5, failureThreshold: 10}
          resources: {{ toJson $history.resources }}
          {{- with .Values.securityContext }}
          securityContext: {{ toJson . }}
          {{- end }}
          volumeMounts: [{name: data, mountPath: /data}, {name: scratch, mountPath: /scratch}]
      volumes:
        {{- if $history.s3 }}
        - {name: data, emptyDir: {}}
        {{- else }}
        - {name: data, persistentVolumeClaim: {claimName: heliostat-history}}
        {{- end }}
        - {name: scratch, emptyDir: {}}
{{- with .Values.metrics.serviceMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: heliostat-history
  namespace: {{ .namespace | default $.Release.Namespace | quote }}
  labels:
    {{- include "heliostat.historyLabels" $ | nindent 4 }}
    {{- with .additionalLabels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  namespaceSelector: {matchNames: [{{ quote $.Release.Namespace }}]}
  selector:
    matchLabels: {app.kubernetes.io/name: heliostat-history}
  endpoints: [{port: http, path: /metrics, interval: {{ .interval }}}]
{{- end }}
{{- end }}
{{- end }}
