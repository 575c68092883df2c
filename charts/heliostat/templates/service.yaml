{{- if .Values.operatorEnabled }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "heliostat.fullname" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "heliostat.labels" . | nindent 4 }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "heliostat.selector" . | nindent 4 }}
  ports: [{name: http, port: {{ .Values.service.port }}, targetPort: http}]
{{- with .Values.metrics.serviceMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "heliostat.fullname" $ }}
  namespace: {{ .namespace | default $.Release.Namespace | quote }}
  labels:
    {{- include "heliostat.labels" $ | nindent 4 }}
    {{- with .additionalLabels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  namespaceSelector: {matchNames: [{{ quote $.Release.Namespace }}]}
  selector:
    matchLabels: {{- include "heliostat.selector" $ | nindent 6 }}
  endpoints: [{port: http, path: /metrics, interval: {{ .interval }}, honorLabels: {{ .honorLabels }}}]
{{- end }}
{{- end }}
{{- end }}
