# The keys are those of KubeRay's operator chart, so that its values files carry over. Change only `image`.

nameOverride: heliostat
fullnameOverride: heliostat
# Tools made for KubeRay find the operator by this.
componentOverride: kuberay-operator

image:
  repository: heliostat
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# False installs only the webhook or the API server below, beside KubeRay.
operatorEnabled: true
# In place of Google's TPU webhook, for KubeRay. Heliostat's operator does not need it.
tpuWebhook:
  enabled: false
  replicas: 2
  # A Secret with tls.crt and tls.key for NAME-webhook.NAMESPACE.svc, such as cert-manager's. If empty, it makes its own.
  certificateSecret: ""
  # For that Secret: its authority in base64, or annotations that have cert-manager fill that in.
  caBundle: ""
  annotations: {}

# In place of KubeRay's API server.
apiServer:
  enabled: false
  replicas: 1
  image:
    repository: heliostat-apiserver
    # The operator's if empty.
    tag: ""
  # A Secret with tls.crt and tls.key. Without one, callers' tokens cross the network in the clear.
  certificateSecret: ""
  # As KubeRay does: anyone who can connect may run code in the watched namespaces.
  allowAnonymous: false
  enableV2: true
  corsAllowOrigin: ""
  extraArgs: []
  service:
    # NAME-apiserver if empty. KubeRay's is kuberay-apiserver-service.
    name: ""
    type: ClusterIP

# The recorder, which keeps the run history.
history:
  # If null, it is installed with the operator, unless the cluster has no StorageClass for it.
  enabled: null
  # The size of its volume. Runs take up to four fifths of that, also in S3.
  size: 20Gi
  maxAge: 30d
  # The cluster's default if empty.
  storageClassName: ""
  # s3://BUCKET/PREFIX, in place of the volume.
  s3: ""
  # A Secret with its variables, such as AWS_ACCESS_KEY_ID.
  secret: ""
  env: []
  extraArgs: []
  # Such as eks.amazonaws.com/role-arn, for web identity.
  serviceAccountAnnotations: {}
  # Left out on OpenShift, which chooses the group itself.
  fsGroup: 65532
  resources:
    requests:
      cpu: 100m
      memory: 128Mi
    limits:
      memory: 1Gi
  # The namespaces of other releases' recorders, whose last copy this operator also waits for.
  otherRecorders: []

# The web console, which the history's Deployment serves on port 8090. Every user must log in.
console:
  enabled: true
  # The address that users open. By default https:// and the Ingress's host.
  url: ""
  # Without an issuer, users paste a Kubernetes token. The API server must trust the same issuer and client.
  oidc:
    issuer: ""
    clientId: ""
    # By default email, profile, groups and offline_access, as far as the issuer has them.
    scopes: []
    # A Secret with OIDC_CLIENT_SECRET and, for a private authority, OIDC_CA.
    secret: ""
  ingress:
    enabled: false
    host: ""
    className: ""
    # The Secret with the host's certificate. If empty, the ingress controller uses its default one.
    tlsSecret: ""
    # Code of up to 100 MiB is uploaded through it.
    annotations:
      nginx.ingress.kubernetes.io/proxy-body-size: 110m

# A hook upgrades Heliostat's CRDs with the release. It leaves KubeRay's alone, and needs a ClusterRole.
upgradeCrds: true

# One leads; the others stand by.
replicas: 1
leaderElectionEnabled: true

# Namespaces to look after. None means all.
watchNamespace: []
# Roles in those namespaces, or else in the release's, and no ClusterRole.
singleNamespaceInstall: false
rbacEnable: true
# With singleNamespaceInstall, false leaves those Roles for somebody else to make.
crNamespacedRbacEnable: true
serviceAccount:
  create: true
  name: heliostat

# The operator's environment switches, as a list of name and value.
env: []
# A list of name and enabled.
featureGates: []
useKubernetesProxy: false
reconcileConcurrency: null
kubeClient:
  qps: null
  burst: null
# name is volcano, yunikorn, kai-scheduler or scheduler-plugins. enabled is the older way to choose volcano.
batchScheduler:
  enabled: false
  name: ""

# Added to every Ray Pod.
configuration:
  enabled: false
  defaultContainerEnvs: []
  defaultPodAnnotations: {}
  defaultPodLabels: {}
  headSidecarContainers: []
  workerSidecarContainers: []

logging:
  # json or console.
  stdoutEncoder: ""
  fileEncoder: ""
  # With both of these, the log also goes to a file in an emptyDir.
  baseDir: ""
  fileName: ""
  sizeLimit: ""

metrics:
  # Those about each cluster and job. The operator's own are always served.
  enabled: true
  serviceMonitor:
    enabled: false
    interval: 30s
    honorLabels: true
    additionalLabels: {}
    namespace: ""
  # For the metrics that Ray itself serves on each of its Pods.
  rayPodMonitor:
    enabled: false
    interval: 30s
    additionalLabels: {}
    namespace: ""
service:
  type: ClusterIP
  port: 8080

labels: {}
annotations: {}
nodeSelector: {}
affinity: {}
tolerations: []
priorityClassName: ""
resources:
  requests:
    cpu: 100m
    memory: 64Mi
  limits:
    memory: 512Mi
livenessProbe:
  periodSeconds: 5
  failureThreshold: 5
readinessProbe:
  periodSeconds: 5
  failureThreshold: 5
podSecurityContext: {}
securityContext:
  allowPrivilegeEscalation: false
  capabilities:
    drop: [ALL]
  readOnlyRootFilesystem: true
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault
