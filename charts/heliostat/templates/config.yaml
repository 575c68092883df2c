{{- if .Values.operatorEnabled }}
{{- if .Values.configuration.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "heliostat.fullname" . }}-config
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "heliostat.labels" . | nindent 4 }}
data:
  config.yaml: |
    {{- merge (include "heliostat.settings" . | fromYaml) (omit .Values.configuration "enabled") | toYaml | nindent 4 }}
{{- end }}
{{- end }}
