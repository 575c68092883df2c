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

{{/*
Whether nothing could give the history a volume, so that `helm --wait` would wait for it in vain. Without a connection to
the cluster, every lookup is empty. An installation for single namespaces may lack the right to look.
*/}}
{{- define "heliostat.lacksVolume" -}}
{{- $history := .Values.history }}
{{- $mayLook := and .Values.rbacEnable (not .Values.singleNamespaceInstall) }}
{{- if and $mayLook .Values.operatorEnabled (kindIs "invalid" $history.enabled) (not $history.s3) (not $history.storageClassName) }}
{{- $isBound := dig "status" "phase" "" (lookup "v1" "PersistentVolumeClaim" .Release.Namespace "heliostat-history") | eq "Bound" }}
{{- $lacks := and (not $isBound) (lookup "v1" "Namespace" "" "kube-system" | empty | not) }}
{{- range $class := (lookup "storage.k8s.io/v1" "StorageClass" "" "").items }}
{{- range $prefix := list "storageclass" "storageclass.beta" }}
{{- if dig "metadata" "annotations" (print $prefix ".kubernetes.io/is-default-class") "" $class | eq "true" }}{{ $lacks = false }}{{ end }}
{{- end }}
{{- end }}
{{- if $lacks }}true{{ end }}
{{- end }}
{{- end }}

{{- define "heliostat.hasHistory" -}}
{{- $isWanted := kindIs "invalid" .Values.history.enabled | ternary .Values.operatorEnabled .Values.history.enabled }}
{{- if and $isWanted (not (include "heliostat.lacksVolume" .)) }}true{{ end }}
{{- end }}

{{- define "heliostat.recorders" -}}
{{- $urls := list }}
{{- range concat (include "heliostat.hasHistory" . | empty | ternary list (list .Release.Namespace)) .Values.history.otherRecorders }}
{{- $urls = append $urls (printf "http://heliostat-history.%s.svc:8080" .) }}
{{- end }}
{{- join "," $urls }}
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
  "recorder" (include "heliostat.recorders" .)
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

{{/* A quantity such as 50m or 1Gi, as a number. */}}
{{- define "heliostat.amount" -}}
{{- $factors := dict "m" 1e-3 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776 }}
{{- $unit := regexFind "[A-Za-z]*$" (toString .) }}
{{- mulf (trimSuffix $unit (toString .)) (get $factors $unit | default 1) }}
{{- end }}

{{/* Helm merges the user's resources into the defaults, so a request may end up above its limit. The default yields. */}}
{{- define "heliostat.resources" -}}
{{- $resources := deepCopy (.Values.resources | default dict) }}
{{- range $name, $request := $resources.requests }}
{{- $limit := get ($resources.limits | default dict) $name }}
{{- if and $request $limit (gt (include "heliostat.amount" $request | float64) (include "heliostat.amount" $limit | float64)) }}
{{- if eq (toString $request) (get (dict "cpu" "100m" "memory" "64Mi") $name) }}
{{- $_ := set $resources.requests $name $limit }}
{{- else if eq (toString $limit) "512Mi" }}
{{- $_ := set $resources.limits $name $request }}
{{- else }}
{{- fail (printf "resources.requests.%s, %v, is more than its limit, %v" $name $request $limit) }}
{{- end }}
{{- end }}
{{- end }}
{{- toJson $resources }}
{{- end }}
