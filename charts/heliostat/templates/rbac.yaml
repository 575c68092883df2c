{{- define "heliostat.rules" -}}
- {apiGroups: [ray.io], resources: [rayclusters, rayjobs], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [ray.io], resources: [rayservices], verbs: [get, list, watch, patch]}
- {apiGroups: [ray.io], resources: [raycronjobs], verbs: [get, list, watch]}
- {apiGroups: [ray.io], resources: [rayclusters/status, rayjobs/status, rayservices/status, raycronjobs/status], verbs: [patch, update]}
- apiGroups: [ray.io]
  resources: [rayclusters/finalizers, rayjobs/finalizers, rayservices/finalizers, raycronjobs/finalizers]
  verbs: [update]
- {apiGroups: [""], resources: [pods, services, serviceaccounts], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [""], resources: [pods/resize], verbs: [patch]}
- {apiGroups: [""], resources: [secrets], verbs: [get, list, watch, create, delete]}
- {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [batch], resources: [jobs], verbs: [get, list, watch, create, delete]}
- {apiGroups: [rbac.authorization.k8s.io], resources: [roles, rolebindings], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [networking.k8s.io], resources: [ingresses, networkpolicies], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [route.openshift.io], resources: [routes], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [gateway.networking.k8s.io], resources: [gateways, httproutes], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [""], resources: [configmaps], resourceNames: [heliostat-defaults], verbs: [list, watch]}
- {apiGroups: [""], resources: [serviceaccounts/token], verbs: [create]}
- {apiGroups: [events.k8s.io], resources: [events], verbs: [create, patch]}
{{- range regexFindAll "(?m)^  name: [a-z]+[.]heliostat[.]dev$" (.Files.Get "crds/crds.yaml") -1 }}
{{- $plural := trimPrefix "  name: " . | trimSuffix ".heliostat.dev" }}
- {apiGroups: [heliostat.dev], resources: [{{ $plural }}], verbs: [get, list, watch, patch]}
- {apiGroups: [heliostat.dev], resources: [{{ $plural }}/status, {{ $plural }}/finalizers], verbs: [patch, update]}
{{- end }}
{{- if .Values.useKubernetesProxy }}
- {apiGroups: [""], resources: [services/proxy], verbs: [get, create, update]}
- {apiGroups: [""], resources: [pods/proxy], verbs: [get]}
- {apiGroups: [""], resources: [pods/portforward], verbs: [get, create]}
{{- end }}
{{- if not .Values.singleNamespaceInstall }}
- {apiGroups: [""], resources: [nodes], verbs: [list, watch]}
- {apiGroups: [discovery.k8s.io], resources: [endpointslices], resourceNames: [kubernetes], verbs: [list, watch]}
{{- end }}
{{- with get (dict "volcano" "scheduling.volcano.sh" "scheduler-plugins" "scheduling.x-k8s.io") (include "heliostat.batchScheduler" .) }}
- {apiGroups: [{{ . }}], resources: [podgroups], verbs: [get, list, watch, create, patch, delete]}
{{- end }}
{{- end }}

{{- define "heliostat.leaseRules" -}}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
- {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [ray-operator-leader], verbs: [get, update]}
{{- end }}

{{- if .Values.operatorEnabled }}
{{- $name := include "heliostat.fullname" . }}
{{- if .Values.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "heliostat.account" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "heliostat.labels" . | nindent 4 }}
{{- end }}
{{- if .Values.rbacEnable }}
{{- include "heliostat.role" (dict "root" . "kind" "Role" "name" (print $name "-leader-election") "namespace" .Release.Namespace "rules" "heliostat.leaseRules") }}
{{- if not .Values.singleNamespaceInstall }}
{{- include "heliostat.role" (dict "root" . "kind" "ClusterRole" "name" $name "rules" "heliostat.rules") }}
{{- /* Kubernetes adds these to its own admin, edit and view. */}}
{{- range $role, $verbs := dict "view" "get, list, watch" "edit" "create, update, patch, delete, deletecollection" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-{{ $role }}
  labels: {{- include "heliostat.labels" $ | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-{{ $role }}: "true"
rules:
  - {apiGroups: [ray.io], resources: [rayclusters, rayjobs, rayservices, raycronjobs], verbs: [{{ $verbs }}]}
  {{- range regexFindAll "(?m)^  name: [a-z]+[.]heliostat[.]dev$" ($.Files.Get "crds/crds.yaml") -1 }}
  {{- $plural := trimPrefix "  name: " . | trimSuffix ".heliostat.dev" }}
  - {apiGroups: [heliostat.dev], resources: [{{ $plural }}, {{ $plural }}/scale], verbs: [{{ $verbs }}]}
  {{- end }}
{{- end }}
{{- else if .Values.crNamespacedRbacEnable }}
{{- range include "heliostat.watched" . | splitList "," | uniq }}
{{- include "heliostat.role" (dict "root" $ "kind" "Role" "name" $name "namespace" . "rules" "heliostat.rules") }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
