{{- with .Values.metrics.rayPodMonitor }}
{{- if .enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "heliostat.fullname" $ }}-ray
  namespace: {{ .namespace | default $.Release.Namespace | quote }}
  labels:
    {{- include "heliostat.labels" $ | nindent 4 }}
    {{- with .additionalLabels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  {{- with include "heliostat.watched" $ }}
  namespaceSelector: {matchNames: {{ splitList "," . | uniq | toJson }}}
  {{- else }}
  namespaceSelector: {any: true}
  {{- end }}
  selector:
    matchLabels: {ray.io/is-ray-node: "yes"}
  podMetricsEndpoints:
    - port: metrics
      interval: {{ .interval }}
      # Ray's own Grafana dashboards select a cluster by this label.
      relabelings: [{sourceLabels: [__meta_kubernetes_pod_label_ray_io_cluster], targetLabel: ray_io_cluster}]
{{- end }}
{{- end }}
