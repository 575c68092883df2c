{{- if .Values.apiServer.enabled }}
{{- $server := .Values.apiServer }}
{{- $name := print (include "heliostat.fullname" .) "-apiserver" }}
{{- $selector := dict "app.kubernetes.io/name" "heliostat-apiserver" "app.kubernetes.io/instance" .Release.Name }}
{{- $labels := merge (dict "app.kubernetes.io/part-of" "heliostat" "app.kubernetes.io/component" "kuberay-apiserver") $selector .Values.labels }}
{{- $metadata := dict "name" $name "namespace" .Release.Namespace "labels" $labels }}
apiVersion: v1
kind: ServiceAccount
metadata: {{ toJson $metadata }}
{{- /* Callers bring their own rights, unless they may be anonymous. No namespace stands for all. */}}
{{- if and $server.allowAnonymous .Values.rbacEnable }}
{{- range $namespace := include "heliostat.watched" . | splitList "," }}
{{- $kind := $namespace | empty | ternary "ClusterRole" "Role" }}
{{- $place := $namespace | empty | ternary (omit $metadata "namespace") (merge (dict "namespace" $namespace) $metadata) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{ toJson $place }}
rules:
  - apiGroups: [ray.io]
    resources: [rayclusters, rayjobs, rayservices, raycronjobs]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list, create, delete]}
  - {apiGroups: ["", events.k8s.io], resources: [events], verbs: [list, watch]}
  - {apiGroups: [""], resources: [services, secrets, namespaces], verbs: [get]}
  - {apiGroups: [""], resources: [services/proxy], verbs: [get, create, update, patch, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{ toJson $place }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $name }}}
subjects: [{kind: ServiceAccount, name: {{ $name }}, namespace: {{ quote $.Release.Namespace }}}]
{{- end }}
{{- end }}
---
apiVersion: v1
kind: Service
metadata: {{ merge (dict "name" ($server.service.name | default $name)) $metadata | toJson }}
spec:
  type: {{ $server.service.type }}
  selector: {{ toJson $selector }}
  ports: [{name: http, port: 8888, targetPort: http}, {name: rpc, port: 8887, targetPort: rpc}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {{ toJson $metadata }}
spec:
  replicas: {{ $server.replicas }}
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
        - name: apiserver
          image: {{ printf "%s:%v" $server.image.repository ($server.image.tag | default .Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - --enable-api-server-v2={{ $server.enableV2 }}
            - --allow-anonymous={{ $server.allowAnonymous }}
            {{- with $server.corsAllowOrigin }}
            - {{ print "--cors-allow-origin=" . | quote }}
            {{- end }}
            {{- if $server.certificateSecret }}
            - --tls-cert-file=/etc/heliostat/tls/tls.crt
            - --tls-private-key-file=/etc/heliostat/tls/tls.key
            {{- end }}
            {{- range $server.extraArgs }}
            - {{ quote . }}
            {{- end }}
          ports: [{name: http, containerPort: 8888}, {name: rpc, containerPort: 8887}]
          {{- range $probe := list "livenessProbe" "readinessProbe" }}
          {{- $check := dict "path" "/healthz" "port" "http" "scheme" ($server.certificateSecret | empty | ternary "HTTP" "HTTPS") }}
          {{ $probe }}: {{ merge (dict "httpGet" $check) (index $.Values $probe) | toJson }}
          {{- end }}
          resources: {{ include "heliostat.resources" . }}
          securityContext: {{ toJson .Values.securityContext }}
          {{- with $server.certificateSecret }}
          volumeMounts: [{name: tls, mountPath: /etc/heliostat/tls, readOnly: true}]
      volumes: [{name: tls, secret: {secretName: {{ quote . }}}}]
          {{- end }}
{{- end }}
