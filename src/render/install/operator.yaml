# What `helio install` prints, before namespaces and options are filled in. A test keeps the chart equal to it.
apiVersion: v1
kind: ServiceAccount
metadata: {name: heliostat}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: heliostat}
rules:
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
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: heliostat-leader-election}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [ray-operator-leader], verbs: [get, update]}
---
apiVersion: v1
kind: Service
metadata: {name: heliostat}
spec:
  type: ClusterIP
  selector: {app.kubernetes.io/name: heliostat, app.kubernetes.io/instance: heliostat}
  ports: [{name: http, port: 8080, targetPort: http}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: heliostat}
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: heliostat, app.kubernetes.io/instance: heliostat}
  template:
    spec:
      serviceAccountName: heliostat
      containers:
        - name: operator
          imagePullPolicy: IfNotPresent
          args: [operator, --enable-metrics=true]
          ports: [{name: http, containerPort: 8080}, {name: health, containerPort: 8082}]
          livenessProbe: {httpGet: {path: /healthz, port: health}, periodSeconds: 5, failureThreshold: 5}
          readinessProbe: {httpGet: {path: /readyz, port: health}, periodSeconds: 5, failureThreshold: 5}
          resources:
            requests: {cpu: 100m, memory: 64Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
            runAsNonRoot: true
            seccompProfile: {type: RuntimeDefault}
