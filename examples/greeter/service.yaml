# `helio run` and `helio apply` upload working_dir, which is relative to the manifest.
apiVersion: ray.io/v1
kind: RayService
metadata:
  name: greeter
  annotations: {heliostat.dev/lint-ignore: local-path}
spec:
  serveConfigV2: |
    applications:
      - name: greeter
        import_path: greeter:app
        route_prefix: /greet
        runtime_env: {working_dir: .}
        args: {greeting: Hello}
  rayClusterConfig:
    rayVersion: "2.61.0"
    headGroupSpec:
      template:
        spec:
          containers:
            - name: ray-head
              image: rayproject/ray:2.61.0
              resources:
                limits: {cpu: "2", memory: 4Gi}
