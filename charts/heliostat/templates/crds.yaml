{{- /*
Helm installs the files in crds/ and never deletes them, but does not upgrade them either. This hook does.
*/}}
{{- if and .Values.upgradeCrds .Values.operatorEnabled .Values.rbacEnable (not .Values.singleNamespaceInstall) }}
{{- $name := print (include "heliostat.fullname" .) "-crds" }}
{{- $hook := dict "helm.sh/hook" "pre-upgrade" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
{{- $first := merge (dict "helm.sh/hook-weight" "-1") $hook }}
{{- $definitions := list }}
{{- range regexFindAll "(?m)^  name: [a-z]+[.](ray[.]io|heliostat[.]dev)$" (.Files.Get "crds/crds.yaml") -1 }}
{{- $definitions = append $definitions (trimPrefix "  name: " .) }}
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata: {name: {{ $name }}, namespace: {{ quote .Release.Namespace }}, annotations: {{ toJson $first }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: {{ $name }}, annotations: {{ toJson $first }}}
rules:
  - {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], resourceNames: {{ toJson $definitions }}, verbs: [get, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: {{ $name }}, annotations: {{ toJson $first }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects: [{kind: ServiceAccount, name: {{ $name }}, namespace: {{ quote .Release.Namespace }}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: {{ $name }}, namespace: {{ quote .Release.Namespace }}, annotations: {{ toJson $hook }}}
spec:
  backoffLimit: 3
  template:
    metadata:
      # A mesh's sidecar would keep the Job from ending.
      labels: {{ merge (dict "sidecar.istio.io/inject" "false") (.Values.labels | default dict) | toJson }}
      annotations: {linkerd.io/inject: disabled}
    spec:
      serviceAccountName: {{ $name }}
      restartPolicy: Never
      {{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" "priorityClassName" }}
      {{- with index $.Values $field }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      securityContext: {{ .Values.podSecurityContext | default dict | toJson }}
      containers:
        - name: crds
          image: {{ include "heliostat.image" . }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [crds, --upgrade]
          resources: {{ toJson .Values.resources }}
          securityContext: {{ .Values.securityContext | default dict | toJson }}
{{- end }}
