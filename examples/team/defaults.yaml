# What new clusters, jobs, services and pools in this namespace get, unless their manifests say otherwise.
apiVersion: v1
kind: ConfigMap
metadata:
  name: heliostat-defaults
data:
  idle-timeout: 2h
  clean-up-after: 10m
  longest-run: 24h
  token-auth: "true"
  image: rayproject/ray:2.61.0
  ray-version: 2.61.0
  image-pull-secrets: registry
  security-context: |
    runAsNonRoot: true
    allowPrivilegeEscalation: false
    capabilities: {drop: [ALL]}
    seccompProfile: {type: RuntimeDefault}
