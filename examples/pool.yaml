# Keeps two clusters ready for jobs that ask for just this one, as word-count/job.yaml does.
apiVersion: heliostat.dev/v1alpha1
kind: RayClusterPool
metadata:
  name: small
spec:
  size: 2
  template:
    rayVersion: "2.61.0"
    headGroupSpec:
      template:
        spec:
          containers:
            - name: ray-head
              image: rayproject/ray:2.61.0
              resources:
                limits: {cpu: "2", memory: 4Gi}
