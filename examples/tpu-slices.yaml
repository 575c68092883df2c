# Up to four v6e slices of 16 chips, each four hosts, added as placement groups ask for them.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: slices
spec:
  rayVersion: 2.61.0
  enableInTreeAutoscaling: true
  autoscalerOptions: {version: v2}
  headGroupSpec:
    template:
      spec:
        containers:
          - name: ray
            image: rayproject/ray:2.61.0
            resources:
              limits: {cpu: 2, memory: 8Gi}
  workerGroupSpecs:
    - groupName: tpu
      replicas: 1
      maxReplicas: 4
      numOfHosts: 4
      template:
        spec:
          nodeSelector:
            cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
            cloud.google.com/gke-tpu-topology: 4x4
          containers:
            - name: ray
              image: rayproject/ray:2.61.0
              resources:
                limits: {cpu: 24, memory: 200Gi, google.com/tpu: 4}
