# A template with most of the fields that Ray's users set. Tests break one value of it at a time.
metadata:
  labels: {team: ml}
  annotations: {example.com/note: text}
spec:
  serviceAccountName: default
  hostname: node
  subdomain: nodes
  nodeSelector: {pool: gpu}
  dnsPolicy: None
  dnsConfig: {nameservers: [10.0.0.1], options: [{name: ndots, value: "2"}]}
  hostAliases: [{ip: 10.0.0.2, hostnames: [store]}]
  securityContext: {runAsUser: 1000, fsGroup: 100, seccompProfile: {type: RuntimeDefault}}
  resourceClaims: [{name: device, resourceClaimTemplateName: devices}]
  tolerations:
    - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
    - {key: spot, operator: Equal, value: "yes", effect: NoExecute, tolerationSeconds: 30}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 10
          podAffinityTerm:
            topologyKey: kubernetes.io/hostname
            labelSelector: {matchLabels: {app: ray}, matchExpressions: [{key: tier, operator: Exists}]}
  topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]
  initContainers:
    - {name: fetch, image: busybox, volumeMounts: [{name: scratch, mountPath: /scratch}]}
  containers:
    - name: ray
      image: rayproject/ray:2.61.0
      imagePullPolicy: IfNotPresent
      ports: [{name: extra, containerPort: 9000, hostPort: 9000, protocol: TCP}]
      env:
        - {name: PLAIN, value: text}
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: tokens, key: hf}}}
        - {name: ADDRESS, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
        - {name: CPUS, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
      envFrom: [{configMapRef: {name: settings}}]
      resources:
        requests: {cpu: "1", memory: 1Gi, nvidia.com/gpu: "1"}
        limits: {cpu: "2", memory: 1Gi, nvidia.com/gpu: "1"}
        claims: [{name: device}]
      securityContext: {allowPrivilegeEscalation: false, privileged: false}
      lifecycle: {preStop: {exec: {command: [ray, stop]}}}
      livenessProbe: {httpGet: {port: 52365, path: /, httpHeaders: [{name: Accept, value: any}]}, successThreshold: 1}
      readinessProbe: {tcpSocket: {port: extra}, periodSeconds: 5}
      volumeMounts:
        - {name: code, mountPath: /code, subPath: main}
        - {name: data, mountPath: /data, mountPropagation: None}
  volumes:
    - {name: scratch, emptyDir: {sizeLimit: 1Gi}}
    - {name: code, configMap: {name: code, defaultMode: 420, items: [{key: main.py, path: main.py}]}}
    - {name: data, persistentVolumeClaim: {claimName: data}}
    - {name: keys, secret: {secretName: keys}}
    - {name: host, hostPath: {path: /mnt, type: Directory}}
    - {name: share, nfs: {server: store, path: /export}}
