{{- if .Values.operatorEnabled }}
{{- $logFile := include "heliostat.logFile" . }}
{{- $configured := .Values.configuration.enabled }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "heliostat.fullname" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "heliostat.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  {{- if not .Values.leaderElectionEnabled }}
  # Nothing else keeps the old Pod and the new from acting together.
  strategy: {type: Recreate}
  {{- end }}
  selector:
    matchLabels: {{- include "heliostat.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "heliostat.labels" . | nindent 8 }}
      {{- if or .Values.annotations $configured }}
      annotations:
        {{- with .Values.annotations }}{{ toYaml . | nindent 8 }}{{ end }}
        {{- if $configured }}
        checksum/config: {{ include (print .Template.BasePath "/config.yaml") . | sha256sum }}
        {{- end }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "heliostat.account" . }}
      {{- range $field := list "imagePullSecrets" "nodeSelector" "affinity" "tolerations" "priorityClassName" }}
      {{- with index $.Values $field }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      {{- with .Values.podSecurityContext }}
      securityContext: {{ toJson . }}
      {{- end }}
      containers:
        - name: operator
          image: {{ include "heliostat.image" . }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: {{- include "heliostat.args" . | nindent 12 }}
          ports: [{name: http, containerPort: 8080}, {name: health, containerPort: 8082}]
          livenessProbe: {{ merge (dict "httpGet" (dict "path" "/healthz" "port" "health")) .Values.livenessProbe | toJson }}
          readinessProbe: {{ merge (dict "httpGet" (dict "path" "/readyz" "port" "health")) .Values.readinessProbe | toJson }}
          resources: {{ include "heliostat.resources" . }}
          {{- range $field := list "env" "securityContext" }}
          {{- with index $.Values $field }}
          {{ $field }}: {{ toJson . }}
          {{- end }}
          {{- end }}
          {{- if or $logFile $configured }}
          volumeMounts:
            {{- if $logFile }}
            - {name: logs, mountPath: {{ quote .Values.logging.baseDir }}}
            {{- end }}
            {{- if $configured }}
            - {name: config, mountPath: /etc/heliostat, readOnly: true}
            {{- end }}
      volumes:
        {{- if $logFile }}
        - {name: logs, emptyDir: { {{- with .Values.logging.sizeLimit }}sizeLimit: {{ . }}{{ end -}} }}
        {{- end }}
        {{- if $configured }}
        - {name: config, configMap: {name: {{ include "heliostat.fullname" . }}-config}}
        {{- end }}
          {{- end }}
{{- end }}
