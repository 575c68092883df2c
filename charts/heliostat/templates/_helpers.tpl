{{- define "heliostat.fullname" -}}
{{ .Values.fullnameOverride | default .Release.Name }}
{{- end }}

{{- define "heliostat.account" -}}
{{ .Values.serviceAccount.name | default (include "heliostat.fullname" .) }}
{{- end }}

{{- define "heliostat.image" -}}
{{ printf "%s:%v" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
{{- end }}

{{- define "heliostat.selector" -}}
app.kubernetes.io/name: {{ .Values.nameOverride | default .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- define "heliostat.labels" -}}
{{ include "heliostat.selector" . }}
app.kubernetes.io/component: {{ .Values.componentOverride }}
app.kubernetes.io/part-of: heliostat
{{- with .Values.labels }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{/* Separated by commas; empty for all. */}}
{{- define "heliostat.watched" -}}
{{ .Values.watchNamespace | default list | join "," | default (ternary .Release.Namespace "" .Values.singleNamespaceInstall) }}
{{- end }}

{{- define "heliostat.logFile" -}}
{{- with .Values.logging }}{{ if and .baseDir .fileName }}{{ .baseDir }}/{{ .fileName }}{{ end }}{{ end }}
{{- end }}

{{- define "heliostat.batchScheduler" -}}
{{- $name := .Values.batchScheduler.name | default (ternary "volcano" "" .Values.batchScheduler.enabled) }}
{{- if not (has $name (list "" "volcano" "yunikorn" "kai-scheduler" "scheduler-plugins")) }}
{{- fail "batchScheduler.name must be volcano, yunikorn, kai-scheduler or scheduler-plugins" }}
{{- end }}
{{- $name }}
{{- end }}

{{/* The operator's settings as keys of its config file, without those that are left at their defaults. */}}
{{- define "heliostat.settings" -}}
enableMetrics: {{ .Values.metrics.enabled }}
{{- if not .Values.leaderElectionEnabled }}
enableLeaderElection: false
{{- end }}
{{- $optional := dict
  "watchNamespace" (include "heliostat.watched" .)
  "batchScheduler" (include "heliostat.batchScheduler" .)
  "useKubernetesProxy" .Values.useKubernetesProxy
  "reconcileConcurrency" .Values.reconcileConcurrency
  "qps" .Values.kubeClient.qps
  "burst" .Values.kubeClient.burst
  "logFile" (include "heliostat.logFile" .)
  "logStdoutEncoder" .Values.logging.stdoutEncoder
  "logFileEncoder" .Values.logging.fileEncoder }}
{{- /* A qps of 0 means no limit. */}}
{{- range $key, $value := $optional }}{{ if or $value (eq (toString $value) "0") }}
{{ $key }}: {{ toJson $value }}
{{- end }}{{ end }}
{{- end }}

{{- define "heliostat.args" -}}
- operator
{{- if .Values.configuration.enabled }}
- --config=/etc/heliostat/config.yaml
{{- else }}
{{- range $key, $value := include "heliostat.settings" . | fromYaml }}
- --{{ eq $key "logFile" | ternary "log-file-path" (kebabcase $key) }}={{ $value }}
{{- end }}
{{- end }}
{{- $gates := list }}
{{- range .Values.featureGates }}{{ $gates = append $gates (printf "%s=%t" .name .enabled) }}{{ end }}
{{- with $gates }}
- --feature-gates={{ join "," . }}
{{- end }}
{{- end }}

{{/* A role and its binding. Takes root, kind, name, namespace and rules. */}}
{{- define "heliostat.role" -}}
{{- range $suffix := list "" "Binding" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $.kind }}{{ $suffix }}
metadata:
  name: {{ $.name }}
  {{- with $.namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "heliostat.labels" $.root | nindent 4 }}
{{- if $suffix }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $.kind }}, name: {{ $.name }}}
subjects:
  - {kind: ServiceAccount, name: {{ include "heliostat.account" $.root }}, namespace: {{ $.root.Release.Namespace | quote }}}
{{- else }}
rules: {{- include $.rules $.root | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}
