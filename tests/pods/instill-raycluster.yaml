# The ray-service.yaml Helm template of instill-ai/instill-core, rendered with persistence disabled.
# Chosen values: the names core-ray and core-registry:5000, the image, group names, counts and resources.
# defaultMode 0777 and 0666 are YAML 1.1 octals (511 and 438), as in the template.
# Adapted to the test image: the pull policy, and one line in each hook script.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: core-ray
spec:
  rayVersion: 2.54.0
  enableInTreeAutoscaling: true
  autoscalerOptions:
    upscalingMode: Default
    idleTimeoutSeconds: 60
    imagePullPolicy: IfNotPresent
    securityContext: {}
    env: []
    envFrom: []
    resources:
      limits:
        cpu: 500m
        memory: 512Mi
      requests:
        cpu: 500m
        memory: 512Mi
  headGroupSpec:
    rayStartParams:
      num-cpus: "0"
      num-gpus: "0"
      disable-usage-stats: "true"
    template:
      spec:
        volumes:
          - name: ray-conda
            emptyDir: {}
          - name: cp-conda-env-configmap
            configMap:
              name: cp-conda-env
              defaultMode: 0777
              items:
                - key: cp_conda_env.sh
                  path: cp_conda_env.sh
          - name: podman-configmap
            configMap:
              name: podman
              defaultMode: 0666
              items:
                - key: registries.conf
                  path: registries.conf
                - key: policy.json
                  path: policy.json
                - key: storage.conf
                  path: storage.conf
        containers:
          - name: ray-head
            image: rayproject/ray:2.54.0
            securityContext:
              privileged: true
            imagePullPolicy: IfNotPresent
            resources:
              limits:
                cpu: "2"
                memory: 4Gi
              requests:
                cpu: "2"
                memory: 4Gi
            env:
              - name: RAY_GRAFANA_IFRAME_HOST
                value: http://127.0.0.1:3002
              - name: RAY_GRAFANA_HOST
                value: http://core-grafana:80
              - name: RAY_PROMETHEUS_HOST
                value: http://core-prometheus:9090
              - name: RAY_worker_register_timeout_seconds
                value: "360"
            volumeMounts:
              - mountPath: /ray-conda-pack
                name: ray-conda
              - mountPath: /home/ray/script
                name: cp-conda-env-configmap
              - mountPath: /etc/containers/
                name: podman-configmap
            ports:
              - containerPort: 6379
                name: gcs-server
              - containerPort: 8265
                name: dashboard
              - containerPort: 10001
                name: client
              - containerPort: 8000
                name: serve
              - containerPort: 9000
                name: serve-grpc
              - containerPort: 44217
                name: as-metrics
              - containerPort: 44227
                name: dash-metrics
            lifecycle:
              postStart:
                exec:
                  command: ["/bin/sh","-c","/home/ray/script/cp_conda_env.sh"]
              preStop:
                exec:
                  command: ["/bin/sh","-c","ray stop"]
  workerGroupSpecs:
    - replicas: 1
      minReplicas: 1
      maxReplicas: 5
      groupName: cpu-group
      rayStartParams:
        disable-usage-stats: "true"
      template:
        spec:
          volumes:
            - name: model-repository
              emptyDir: {}
            - name: start-ray-serve-configmap
              configMap:
                name: start-ray-serve
                defaultMode: 0777
                items:
                  - key: start_ray_serve.sh
                    path: start_ray_serve.sh
            - name: podman-configmap
              configMap:
                name: podman
                defaultMode: 0666
                items:
                  - key: registries.conf
                    path: registries.conf
                  - key: policy.json
                    path: policy.json
          containers:
            - name: ray-worker
              image: rayproject/ray:2.54.0
              imagePullPolicy: IfNotPresent
              lifecycle:
                postStart:
                  exec:
                    command: ["/bin/sh","-c","/home/ray/script/start_ray_serve.sh"]
                preStop:
                  exec:
                    command: ["/bin/sh","-c","ray stop"]
              resources:
                limits:
                  cpu: "2"
                  memory: 4Gi
                requests:
                  cpu: "2"
                  memory: 4Gi
              volumeMounts:
                - mountPath: /home/ray/script
                  name: start-ray-serve-configmap
                - mountPath: /model-repository
                  name: model-repository
                - mountPath: /etc/containers/
                  name: podman-configmap
    - replicas: 0
      minReplicas: 0
      maxReplicas: 2
      groupName: gpu-group
      rayStartParams:
        disable-usage-stats: "true"
      template:
        spec:
          volumes:
            - name: model-repository
              emptyDir: {}
            - name: start-ray-serve-configmap
              configMap:
                name: start-ray-serve
                defaultMode: 0777
                items:
                  - key: start_ray_serve.sh
                    path: start_ray_serve.sh
            - name: podman-configmap
              configMap:
                name: podman
                defaultMode: 0666
                items:
                  - key: registries.conf
                    path: registries.conf
                  - key: policy.json
                    path: policy.json
          containers:
            - name: ray-worker
              image: rayproject/ray:2.54.0
              imagePullPolicy: IfNotPresent
              lifecycle:
                postStart:
                  exec:
                    command: ["/bin/sh","-c","/home/ray/script/start_ray_serve.sh"]
                preStop:
                  exec:
                    command: ["/bin/sh","-c","ray stop"]
              resources:
                limits:
                  cpu: "4"
                  memory: 16Gi
                  nvidia.com/gpu: 1
                requests:
                  cpu: "4"
                  memory: 16Gi
                  nvidia.com/gpu: 1
              volumeMounts:
                - mountPath: /home/ray/script
                  name: start-ray-serve-configmap
                - mountPath: /model-repository
                  name: model-repository
                - mountPath: /etc/containers/
                  name: podman-configmap
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: cp-conda-env
data:
  cp_conda_env.sh: |
    #!/bin/bash
    # wait for ray cluster to finish initialization
    while true; do
        ray health-check 2>/dev/null
        if [ "$?" = "0" ]; then
            break
        else
            echo "INFO: waiting for ray head to start"
            sleep 1
        fi
    done
    echo "INFO: copying Conda env to the shared folder /ray-conda-pack"
    cp /bin/bash /ray-conda-pack
    echo "INFO: Conda env copying done"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: start-ray-serve
data:
  start_ray_serve.sh: |
    #!/bin/bash
    # wait for ray cluster to finish initialization
    while true; do
        ray health-check 2>/dev/null
        if [ "$?" = "0" ]; then
            break
        else
            echo "INFO: waiting for ray head to start"
            sleep 1
        fi
    done
    serve start --http-host=0.0.0.0 --grpc-port 9000 --grpc-servicer-functions ray.serve.generated.serve_pb2_grpc.add_UserDefinedServiceServicer_to_server
    echo "INFO: Start ray serve"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: podman
data:
  registries.conf: |
    unqualified-search-registries = ["core-registry:5000", "docker.io", "quay.io"]
    [[registry]]
    location = "core-registry:5000"
    insecure = true
  policy.json: |
    {
      "default": [
        {
          "type": "insecureAcceptAnything"
        }
      ],
      "transports": {
        "docker-daemon": {
          "": [{ "type": "insecureAcceptAnything" }]
        }
      }
    }
  storage.conf: |
    [storage]
    driver = "overlay"
