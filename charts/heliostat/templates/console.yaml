{{/* The address at which users open the console, if it is known. */}}
{{- define "heliostat.consoleUrl" -}}
{{- with .Values.console -}}
{{ .url | default (.ingress.enabled | ternary (print "https://" .ingress.host) "") }}
{{- end -}}
{{- end }}

{{- with .Values.console }}
{{- if and .enabled (or .oidc.issuer .oidc.clientId) (not (and .oidc.issuer .oidc.clientId (include "heliostat.consoleUrl" $))) }}
{{- fail "OIDC needs console.oidc.issuer, console.oidc.clientId, and console.url or console.ingress" }}
{{- end }}
{{- if and .enabled .ingress.enabled }}
{{- if not (include "heliostat.hasHistory" $) }}
{{- fail "console.ingress needs the history, which serves the console; set history.enabled=true" }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: heliostat-console
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- include "heliostat.historyLabels" $ | nindent 4 }}
  {{- with .ingress.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  {{- with .ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ required "console.ingress.host is required" .ingress.host | quote }}]
      {{- with .ingress.tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote .ingress.host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: {service: {name: heliostat-history, port: {name: console}}}
{{- end }}
{{- end }}
