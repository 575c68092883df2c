# Runs the code beside this file: `helio run` uploads working_dir, which is relative to the manifest.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: word-count
  annotations: {heliostat.dev/lint-ignore: local-path}
spec:
  shutdownAfterJobFinishes: true
  entrypoint: python main.py job.yaml main.py
  runtimeEnvYAML: |
    working_dir: .
  rayClusterSpec:
    rayVersion: "2.61.0"
    headGroupSpec:
      template:
        spec:
          containers:
            - name: ray-head
              image: rayproject/ray:2.61.0
              resources:
                limits: {cpu: "2", memory: 4Gi}
