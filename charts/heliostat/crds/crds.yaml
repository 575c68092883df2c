apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: rayclusters.ray.io
spec:
  group: ray.io
  scope: Namespaced
  names:
    kind: RayCluster
    listKind: RayClusterList
    singular: raycluster
    plural: rayclusters
    categories:
    - all
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: desired workers
      type: integer
      jsonPath: .status.desiredWorkerReplicas
    - name: available workers
      type: integer
      jsonPath: .status.availableWorkerReplicas
    - name: cpus
      type: string
      jsonPath: .status.desiredCPU
    - name: memory
      type: string
      jsonPath: .status.desiredMemory
    - name: gpus
      type: string
      jsonPath: .status.desiredGPU
    - name: tpus
      type: string
      jsonPath: .status.desiredTPU
      priority: 1
    - name: status
      type: string
      jsonPath: .status.state
    - name: age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: head pod IP
      type: string
      jsonPath: .status.head.podIP
      priority: 1
    - name: head service IP
      type: string
      jsonPath: .status.head.serviceIP
      priority: 1
    - name: reason
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
      priority: 1
    schema:
      openAPIV3Schema:
        type: object
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            type: object
            properties:
              rayVersion:
                type: string
                description: The version of Ray, unless the image is Ray's own and says so. Also what `helio run` installs.
              headGroupSpec:
                type: object
                properties:
                  serviceType:
                    type: string
                    description: Type of the head Service. Unset gives a headless one.
                  headService:
                    type: object
                    properties:
                      metadata:
                        type: object
                        properties:
                          name:
                            type: string
                          namespace:
                            type: string
                          labels:
                            type: object
                            additionalProperties:
                              type: string
                          annotations:
                            type: object
                            additionalProperties:
                              type: string
                        x-kubernetes-preserve-unknown-fields: true
                      spec:
                        type: object
                        properties:
                          type:
                            type: string
                          ports:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                                port:
                                  type: integer
                                  format: int32
                                targetPort:
                                  x-kubernetes-int-or-string: true
                              required:
                              - port
                              x-kubernetes-preserve-unknown-fields: true
                        x-kubernetes-preserve-unknown-fields: true
                    x-kubernetes-preserve-unknown-fields: true
                    description: A whole Service to base the head Service on.
                  enableIngress:
                    type: boolean
                    description: Exposes the dashboard through an Ingress.
                  ingressOptions:
                    type: object
                    properties:
                      host:
                        type: string
                        description: Host name to match. Unset matches any.
                      path:
                        type: string
                        description: Path to match. Unset means /.
                      pathType:
                        type: string
                        enum:
                        - Exact
                        - Prefix
                        - ImplementationSpecific
                        description: How to match it.
                      tls:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        description: Certificates to serve.
                    description: Details of that Ingress.
                  template:
                    type: object
                    properties:
                      metadata:
                        type: object
                        properties:
                          name:
                            type: string
                          namespace:
                            type: string
                          labels:
                            type: object
                            additionalProperties:
                              type: string
                          annotations:
                            type: object
                            additionalProperties:
                              type: string
                        x-kubernetes-preserve-unknown-fields: true
                      spec:
                        type: object
                        properties:
                          containers:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                                image:
                                  type: string
                                imagePullPolicy:
                                  type: string
                                command:
                                  type: array
                                  items:
                                    type: string
                                args:
                                  type: array
                                  items:
                                    type: string
                                env:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                    required:
                                    - name
                                    x-kubernetes-preserve-unknown-fields: true
                                resources:
                                  type: object
                                  properties:
                                    limits:
                                      type: object
                                      additionalProperties:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                    requests:
                                      type: object
                                      additionalProperties:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                  x-kubernetes-preserve-unknown-fields: true
                                ports:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      containerPort:
                                        type: integer
                                        format: int32
                                    required:
                                    - containerPort
                                    x-kubernetes-preserve-unknown-fields: true
                                volumeMounts:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      mountPath:
                                        type: string
                                    required:
                                    - name
                                    - mountPath
                                    x-kubernetes-preserve-unknown-fields: true
                              required:
                              - name
                              x-kubernetes-preserve-unknown-fields: true
                          initContainers:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                                image:
                                  type: string
                                imagePullPolicy:
                                  type: string
                                command:
                                  type: array
                                  items:
                                    type: string
                                args:
                                  type: array
                                  items:
                                    type: string
                                env:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                    required:
                                    - name
                                    x-kubernetes-preserve-unknown-fields: true
                                resources:
                                  type: object
                                  properties:
                                    limits:
                                      type: object
                                      additionalProperties:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                    requests:
                                      type: object
                                      additionalProperties:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                  x-kubernetes-preserve-unknown-fields: true
                                ports:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      containerPort:
                                        type: integer
                                        format: int32
                                    required:
                                    - containerPort
                                    x-kubernetes-preserve-unknown-fields: true
                                volumeMounts:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      mountPath:
                                        type: string
                                    required:
                                    - name
                                    - mountPath
                                    x-kubernetes-preserve-unknown-fields: true
                              required:
                              - name
                              x-kubernetes-preserve-unknown-fields: true
                          volumes:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                              required:
                              - name
                              x-kubernetes-preserve-unknown-fields: true
                          nodeSelector:
                            type: object
                            additionalProperties:
                              type: string
                          tolerations:
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                operator:
                                  type: string
                                value:
                                  type: string
                                effect:
                                  type: string
                              x-kubernetes-preserve-unknown-fields: true
                          serviceAccountName:
                            type: string
                          restartPolicy:
                            type: string
                          imagePullSecrets:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                              x-kubernetes-preserve-unknown-fields: true
                          priorityClassName:
                            type: string
                        required:
                        - containers
                        x-kubernetes-preserve-unknown-fields: true
                    x-kubernetes-preserve-unknown-fields: true
                    description: The Pod. Its first container runs Ray.
                  rayStartParams:
                    type: object
                    additionalProperties:
                      type: string
                    default: {}
                    description: Flags of `ray start`, without the dashes.
                  resources:
                    type: object
                    additionalProperties:
                      type: string
                    description: Logical Ray resources. They do not change the Pod's own.
                  labels:
                    type: object
                    additionalProperties:
                      type: string
                    description: Ray node labels, also put on the Pod.
                required:
                - template
                x-kubernetes-validations:
                - rule: '!has(self.rayStartParams) || !(''labels'' in self.rayStartParams) || oldSelf.?rayStartParams[?''labels''].hasValue()'
                  message: rayStartParams cannot have labels; use the group's labels
                  optionalOldSelf: true
                - rule: '!has(self.resources) || size(self.resources) == 0 || !has(self.rayStartParams) || !(''num-cpus'' in self.rayStartParams || ''num-gpus'' in self.rayStartParams || ''memory'' in self.rayStartParams || ''resources'' in self.rayStartParams) || oldSelf.?resources.hasValue() && [''num-cpus'', ''num-gpus'', ''memory'', ''resources''].exists(key, oldSelf.?rayStartParams[?key].hasValue())'
                  message: resources cannot be combined with num-cpus, num-gpus, memory or resources in rayStartParams
                  optionalOldSelf: true
                description: The one head node.
              workerGroupSpecs:
                type: array
                items:
                  type: object
                  properties:
                    groupName:
                      type: string
                      description: Unique within the cluster.
                    replicas:
                      type: integer
                      format: int32
                      default: 0
                      description: Replicas wanted, kept between minReplicas and maxReplicas.
                    minReplicas:
                      type: integer
                      format: int32
                      default: 0
                      description: Fewest replicas.
                    maxReplicas:
                      type: integer
                      format: int32
                      default: 2147483647
                      description: Most replicas.
                    numOfHosts:
                      type: integer
                      format: int32
                      default: 1
                      description: Pods in each replica. They come and go together.
                    scaleStrategy:
                      type: object
                      properties:
                        workersToDelete:
                          type: array
                          items:
                            type: string
                          description: Pods to remove. They are replaced unless replicas drops too.
                        scaleGate:
                          type: array
                          items:
                            type: object
                            properties:
                              type:
                                type: string
                                description: What holds the group back.
                            required:
                            - type
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys:
                          - type
                          description: Written by a queueing system. Only stored.
                      description: Which workers go first.
                    idleTimeoutSeconds:
                      type: integer
                      format: int32
                      description: This group's idle time, for autoscaler v2.
                    priority:
                      type: integer
                      format: int32
                      default: 0
                      description: Preference when scaling up, for autoscaler v2.
                    suspend:
                      type: boolean
                      description: Removes this group's Pods.
                    labelRefs:
                      type: array
                      items:
                        type: object
                        properties:
                          name:
                            type: string
                            description: The Ray label. Unset means the node label's key.
                          valueFrom:
                            type: object
                            properties:
                              nodeRef:
                                type: object
                                properties:
                                  fieldPath:
                                    type: string
                                    description: As in metadata.labels['KEY'].
                                required:
                                - fieldPath
                                description: A label of the Pod's Kubernetes node.
                            required:
                            - nodeRef
                            description: Where its value comes from.
                        required:
                        - valueFrom
                      description: Labels of the Kubernetes node to give to the Ray node.
                    template:
                      type: object
                      properties:
                        metadata:
                          type: object
                          properties:
                            name:
                              type: string
                            namespace:
                              type: string
                            labels:
                              type: object
                              additionalProperties:
                                type: string
                            annotations:
                              type: object
                              additionalProperties:
                                type: string
                          x-kubernetes-preserve-unknown-fields: true
                        spec:
                          type: object
                          properties:
                            containers:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  image:
                                    type: string
                                  imagePullPolicy:
                                    type: string
                                  command:
                                    type: array
                                    items:
                                      type: string
                                  args:
                                    type: array
                                    items:
                                      type: string
                                  env:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        value:
                                          type: string
                                      required:
                                      - name
                                      x-kubernetes-preserve-unknown-fields: true
                                  resources:
                                    type: object
                                    properties:
                                      limits:
                                        type: object
                                        additionalProperties:
                                          x-kubernetes-int-or-string: true
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                      requests:
                                        type: object
                                        additionalProperties:
                                          x-kubernetes-int-or-string: true
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  ports:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        containerPort:
                                          type: integer
                                          format: int32
                                      required:
                                      - containerPort
                                      x-kubernetes-preserve-unknown-fields: true
                                  volumeMounts:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        mountPath:
                                          type: string
                                      required:
                                      - name
                                      - mountPath
                                      x-kubernetes-preserve-unknown-fields: true
                                required:
                                - name
                                x-kubernetes-preserve-unknown-fields: true
                            initContainers:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  image:
                                    type: string
                                  imagePullPolicy:
                                    type: string
                                  command:
                                    type: array
                                    items:
                                      type: string
                                  args:
                                    type: array
                                    items:
                                      type: string
                                  env:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        value:
                                          type: string
                                      required:
                                      - name
                                      x-kubernetes-preserve-unknown-fields: true
                                  resources:
                                    type: object
                                    properties:
                                      limits:
                                        type: object
                                        additionalProperties:
                                          x-kubernetes-int-or-string: true
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                      requests:
                                        type: object
                                        additionalProperties:
                                          x-kubernetes-int-or-string: true
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  ports:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        containerPort:
                                          type: integer
                                          format: int32
                                      required:
                                      - containerPort
                                      x-kubernetes-preserve-unknown-fields: true
                                  volumeMounts:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        mountPath:
                                          type: string
                                      required:
                                      - name
                                      - mountPath
                                      x-kubernetes-preserve-unknown-fields: true
                                required:
                                - name
                                x-kubernetes-preserve-unknown-fields: true
                            volumes:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                required:
                                - name
                                x-kubernetes-preserve-unknown-fields: true
                            nodeSelector:
                              type: object
                              additionalProperties:
                                type: string
                            tolerations:
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                  value:
                                    type: string
                                  effect:
                                    type: string
                                x-kubernetes-preserve-unknown-fields: true
                            serviceAccountName:
                              type: string
                            restartPolicy:
                              type: string
                            imagePullSecrets:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                x-kubernetes-preserve-unknown-fields: true
                            priorityClassName:
                              type: string
                          required:
                          - containers
                          x-kubernetes-preserve-unknown-fields: true
                      x-kubernetes-preserve-unknown-fields: true
                      description: The Pod. Its first container runs Ray.
                    rayStartParams:
                      type: object
                      additionalProperties:
                        type: string
                      default: {}
                      description: Flags of `ray start`, without the dashes.
                    resources:
                      type: object
                      additionalProperties:
                        type: string
                      description: Logical Ray resources. They do not change the Pod's own.
                    labels:
                      type: object
                      additionalProperties:
                        type: string
                      description: Ray node labels, also put on the Pod.
                  required:
                  - groupName
                  - minReplicas
                  - maxReplicas
                  - template
                  x-kubernetes-validations:
                  - rule: '!has(self.rayStartParams) || !(''labels'' in self.rayStartParams) || oldSelf.?rayStartParams[?''labels''].hasValue()'
                    message: rayStartParams cannot have labels; use the group's labels
                    optionalOldSelf: true
                  - rule: '!has(self.resources) || size(self.resources) == 0 || !has(self.rayStartParams) || !(''num-cpus'' in self.rayStartParams || ''num-gpus'' in self.rayStartParams || ''memory'' in self.rayStartParams || ''resources'' in self.rayStartParams) || oldSelf.?resources.hasValue() && [''num-cpus'', ''num-gpus'', ''memory'', ''resources''].exists(key, oldSelf.?rayStartParams[?key].hasValue())'
                    message: resources cannot be combined with num-cpus, num-gpus, memory or resources in rayStartParams
                    optionalOldSelf: true
                  - rule: self.minReplicas >= 0 || oldSelf.?minReplicas.orValue(0) < 0
                    message: minReplicas cannot be negative
                    optionalOldSelf: true
                  - rule: self.minReplicas <= self.maxReplicas || oldSelf.?minReplicas.orValue(0) > oldSelf.?maxReplicas.orValue(0)
                    message: minReplicas cannot be more than maxReplicas
                    optionalOldSelf: true
                default: []
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - groupName
                description: Groups of like workers.
              suspend:
                type: boolean
                description: Removes all Pods and keeps the Services.
              idleTerminationOptions:
                type: object
                properties:
                  timeoutSeconds:
                    type: integer
                    format: int32
                    minimum: 0
                    description: How long the cluster may be without a driver.
                  policy:
                    type: string
                    enum:
                    - Suspend
                    - Delete
                    description: What happens then. Unset means Suspend.
                required:
                - timeoutSeconds
                description: Has Ray's autoscaler end a cluster that has no driver.
              idleSuspend:
                type: boolean
                description: Set by that autoscaler. Acts as suspend does.
              managedBy:
                type: string
                x-kubernetes-validations:
                - rule: self == oldSelf
                  message: the managedBy field is immutable
                - rule: self in ['ray.io/kuberay-operator', 'kueue.x-k8s.io/multikueue']
                  message: the managedBy field value must be either 'ray.io/kuberay-operator' or 'kueue.x-k8s.io/multikueue'
                description: The controller in charge. Any other than ray.io/kuberay-operator is left alone.
              headServiceAnnotations:
                type: object
                additionalProperties:
                  type: string
                description: Annotations of the head Service.
              enableInTreeAutoscaling:
                type: boolean
                description: Runs Ray's autoscaler beside the head.
              autoscalerOptions:
                type: object
                properties:
                  version:
                    type: string
                    enum:
                    - v1
                    - v2
                    description: Which autoscaler runs. Unset lets Ray choose.
                  idleTimeoutSeconds:
                    type: integer
                    format: int32
                    description: How long a worker may idle before it is removed. Ray's default is 60.
                  upscalingMode:
                    type: string
                    enum:
                    - Default
                    - Aggressive
                    - Conservative
                    description: Conservative limits how many workers start at once.
                  image:
                    type: string
                    description: Image of the sidecar, instead of the head's.
                  imagePullPolicy:
                    type: string
                    description: Pull policy of the sidecar.
                  resources:
                    type: object
                    properties:
                      limits:
                        type: object
                        additionalProperties:
                          x-kubernetes-int-or-string: true
                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                      requests:
                        type: object
                        additionalProperties:
                          x-kubernetes-int-or-string: true
                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                    x-kubernetes-preserve-unknown-fields: true
                    description: Resources of the sidecar, instead of 500m and 512Mi.
                  securityContext:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    description: Security context of the sidecar.
                  command:
                    type: array
                    items:
                      type: string
                    description: Replaces the sidecar's command.
                  args:
                    type: array
                    items:
                      type: string
                    description: Replaces the sidecar's arguments.
                  env:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        value:
                          type: string
                      required:
                      - name
                      x-kubernetes-preserve-unknown-fields: true
                    description: Added to the sidecar's environment.
                  envFrom:
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    description: Added to the sidecar's environment.
                  volumeMounts:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        mountPath:
                          type: string
                      required:
                      - name
                      - mountPath
                      x-kubernetes-preserve-unknown-fields: true
                    description: Added to the sidecar's mounts.
                description: Settings of the autoscaler.
              authOptions:
                type: object
                properties:
                  mode:
                    type: string
                    enum:
                    - disabled
                    - token
                    description: With token, every request to Ray needs the cluster's token. Unset means token from Ray 2.61.
                  secretName:
                    type: string
                    description: An existing Secret with the key auth_token. Unset generates one.
                  enableK8sTokenAuth:
                    type: boolean
                    description: Has Kubernetes verify tokens instead.
                x-kubernetes-validations:
                - rule: '!has(self.enableK8sTokenAuth) || !self.enableK8sTokenAuth || !has(self.secretName) || self.secretName == '''''
                  message: enableK8sTokenAuth cannot be combined with secretName
                description: Who may use the cluster.
              upgradeStrategy:
                type: object
                properties:
                  type:
                    type: string
                    enum:
                    - Recreate
                    - None
                    description: Recreate replaces all Pods.
                description: What an edit does to running Pods.
              gcsFaultToleranceOptions:
                type: object
                properties:
                  backend:
                    type: string
                    enum:
                    - redis
                    - rocksdb
                    x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: backend cannot be changed
                    description: Where the GCS keeps its state. Unset means redis.
                  redisAddress:
                    type: string
                    description: Host and port of Redis.
                  redisUsername:
                    type: object
                    properties:
                      value:
                        type: string
                        description: The text itself.
                      valueFrom:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        description: Where to read it.
                    description: User name for Redis.
                  redisPassword:
                    type: object
                    properties:
                      value:
                        type: string
                        description: The text itself.
                      valueFrom:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        description: Where to read it.
                    description: Password for Redis.
                  externalStorageNamespace:
                    type: string
                    description: Prefix of this cluster's keys. Unset means the cluster's UID.
                  storage:
                    type: object
                    properties:
                      claimName:
                        type: string
                        description: An existing PersistentVolumeClaim.
                      size:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        description: Size of the claim to create. Unset means 1Gi.
                      storageClassName:
                        type: string
                        description: Its storage class.
                      accessModes:
                        type: array
                        items:
                          type: string
                        description: Its access modes. Unset means ReadWriteOnce.
                      subPath:
                        type: string
                        description: Folder inside the volume.
                      deletionPolicy:
                        type: string
                        enum:
                        - DeleteWithCluster
                        - Retain
                        description: Retain lets the claim outlive the cluster.
                    description: The volume of the rocksdb backend.
                  activePassiveHeadOptions:
                    type: object
                    properties:
                      enabled:
                        type: boolean
                        description: Asks for one.
                      leaseDurationSeconds:
                        type: integer
                        format: int32
                        minimum: 1
                        description: How long the active head's lease lasts. Unset means 15.
                      renewDeadlineSeconds:
                        type: integer
                        format: int32
                        minimum: 1
                        description: How long it tries to renew it. Unset means 10.
                      retryPeriodSeconds:
                        type: integer
                        format: int32
                        minimum: 1
                        description: Time between two tries. Unset means 2.
                    description: 'For a standby head. Only stored: none is made.'
                description: Lets the cluster outlive its head.
              networkPolicy:
                type: object
                properties:
                  mode:
                    type: string
                    enum:
                    - DenyAll
                    - DenyAllIngress
                    - DenyAllEgress
                    default: DenyAll
                    description: Which directions are closed.
                  head:
                    type: object
                    properties:
                      ingressRules:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        description: More traffic to let in.
                      egressRules:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        description: More traffic to let out.
                    description: Exceptions for the head.
                  worker:
                    type: object
                    properties:
                      ingressRules:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        description: More traffic to let in.
                      egressRules:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        description: More traffic to let out.
                    description: Exceptions for workers.
                  workerGroups:
                    type: array
                    items:
                      type: object
                      properties:
                        ingressRules:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          description: More traffic to let in.
                        egressRules:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          description: More traffic to let out.
                        groupName:
                          type: string
                          description: The group that these rules are for.
                      required:
                      - groupName
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys:
                    - groupName
                    description: Exceptions for single groups, instead of those for workers.
                description: Isolates the cluster's Pods.
              tlsOptions:
                type: object
                properties:
                  enabled:
                    type: boolean
                    description: Turns it on.
                description: Mutual TLS between nodes.
              historyServerOptions:
                type: object
                properties:
                  collectorOptions:
                    type: object
                    properties:
                      image:
                        type: string
                        description: Image of the sidecar.
                      imagePullPolicy:
                        type: string
                        description: Its pull policy.
                      resources:
                        type: object
                        properties:
                          limits:
                            type: object
                            additionalProperties:
                              x-kubernetes-int-or-string: true
                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                          requests:
                            type: object
                            additionalProperties:
                              x-kubernetes-int-or-string: true
                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        x-kubernetes-preserve-unknown-fields: true
                        description: Its resources.
                      env:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                        description: Its environment.
                    description: The sidecar that collects logs and events.
                description: For KubeRay's history server. Ignored, since the recorder needs no sidecar.
            required:
            - headGroupSpec
            x-kubernetes-validations:
            - rule: '!has(self.gcsFaultToleranceOptions) || !has(self.headGroupSpec.rayStartParams) || !(''redis-password'' in self.headGroupSpec.rayStartParams) || self.headGroupSpec.rayStartParams[''redis-password''] == '''' || oldSelf.?gcsFaultToleranceOptions.hasValue() && oldSelf.?headGroupSpec.?rayStartParams[?''redis-password''].orValue('''') != '''''
              message: redis-password in rayStartParams cannot be combined with gcsFaultToleranceOptions; use its redisPassword
              optionalOldSelf: true
            description: What is wanted.
          status:
            type: object
            properties:
              state:
                type: string
                description: ready once all Pods have been ready; suspended once they are gone.
              reason:
                type: string
                description: Unused; see conditions.
              conditions:
                type: array
                items:
                  type: object
                  properties:
                    type:
                      type: string
                      description: What the condition is about.
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      description: Whether it holds.
                    reason:
                      type: string
                      description: Why, in one word.
                    message:
                      type: string
                      description: Why, for people.
                    lastTransitionTime:
                      type: string
                      format: date-time
                      description: When status last changed.
                    observedGeneration:
                      type: integer
                      format: int64
                      description: The generation that it is based on.
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
                description: What holds now, and why.
              desiredWorkerReplicas:
                type: integer
                format: int32
                description: Worker Pods wanted.
              minWorkerReplicas:
                type: integer
                format: int32
                description: Fewest worker Pods.
              maxWorkerReplicas:
                type: integer
                format: int32
                description: Most worker Pods.
              availableWorkerReplicas:
                type: integer
                format: int32
                description: Worker Pods that are running.
              readyWorkerReplicas:
                type: integer
                format: int32
                description: Worker Pods that are running and ready.
              desiredCPU:
                x-kubernetes-int-or-string: true
                pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                description: CPU that all templates ask for.
              desiredMemory:
                x-kubernetes-int-or-string: true
                pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                description: Memory that all templates ask for.
              desiredGPU:
                x-kubernetes-int-or-string: true
                pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                description: GPUs that all templates ask for.
              desiredTPU:
                x-kubernetes-int-or-string: true
                pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                description: TPU chips that all templates ask for.
              endpoints:
                type: object
                additionalProperties:
                  type: string
                description: Ports of the head Service, by name.
              head:
                type: object
                properties:
                  podName:
                    type: string
                    description: Name of the head Pod.
                  podIP:
                    type: string
                    description: Its address.
                  serviceName:
                    type: string
                    description: Name of the head Service.
                  serviceIP:
                    type: string
                    description: Its address; the Pod's if it is headless.
                description: Where the head is.
              stateTransitionTimes:
                type: object
                additionalProperties:
                  type: string
                  format: date-time
                description: When each state was last entered.
              lastUpdateTime:
                type: string
                format: date-time
                description: When this status was written.
              observedGeneration:
                type: integer
                format: int64
                description: The generation that it is based on.
            default:
              observedGeneration: -1
            description: What the operator last saw.
        description: A Ray head and its groups of workers.
  - name: v1alpha1
    served: true
    storage: false
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: desired workers
      type: integer
      jsonPath: .status.desiredWorkerReplicas
    - name: available workers
      type: integer
      jsonPath: .status.availableWorkerReplicas
    - name: cpus
      type: string
      jsonPath: .status.desiredCPU
    - name: memory
      type: string
      jsonPath: .status.desiredMemory
    - name: gpus
      type: string
      jsonPath: .status.desiredGPU
    - name: tpus
      type: string
      jsonPath: .status.desiredTPU
      priority: 1
    - name: status
      type: string
      jsonPath: .status.state
    - name: age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: head pod IP
      type: string
      jsonPath: .status.head.podIP
      priority: 1
    - name: head service IP
      type: string
      jsonPath: .status.head.serviceIP
      priority: 1
    - name: reason
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
      priority: 1
    schema:
      openAPIV3Schema:
        type: object
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            type: object
            properties:
              rayVersion:
                type: string
                description: The version of Ray, unless the image is Ray's own and says so. Also what `helio run` installs.
              headGroupSpec:
                type: object
                properties:
                  serviceType:
                    type: string
                    description: Type of the head Service. Unset gives a headless one.
                  headService:
                    type: object
                    properties:
                      metadata:
                        type: object
                        properties:
                          name:
                            type: string
                          namespace:
                            type: string
                          labels:
                            type: object
                            additionalProperties:
                              type: string
                          annotations:
                            type: object
                            additionalProperties:
                              type: string
                        x-kubernetes-preserve-unknown-fields: true
                      spec:
                        type: object
                        properties:
                          type:
                            type: string
                          ports:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                                port:
                                  type: integer
                                  format: int32
                                targetPort:
                                  x-kubernetes-int-or-string: true
                              required:
                              - port
                              x-kubernetes-preserve-unknown-fields: true
                        x-kubernetes-preserve-unknown-fields: true
                    x-kubernetes-preserve-unknown-fields: true
                    description: A whole Service to base the head Service on.
                  enableIngress:
                    type: boolean
                    description: Exposes the dashboard through an Ingress.
                  ingressOptions:
                    type: object
                    properties:
                      host:
                        type: string
                        description: Host name to match. Unset matches any.
                      path:
                        type: string
                        description: Path to match. Unset means /.
                      pathType:
                        type: string
                        enum:
                        - Exact
                        - Prefix
                        - ImplementationSpecific
                        description: How to match it.
                      tls:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        description: Certificates to serve.
                    description: Details of that Ingress.
                  template:
                    type: object
                    properties:
                      metadata:
                        type: object
                        properties:
                          name:
                            type: string
                          namespace:
                            type: string
                          labels:
                            type: object
                            additionalProperties:
                              type: string
                          annotations:
                            type: object
                            additionalProperties:
                              type: string
                        x-kubernetes-preserve-unknown-fields: true
                      spec:
                        type: object
                        properties:
                          containers:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                                image:
                                  type: string
                                imagePullPolicy:
                                  type: string
                                command:
                                  type: array
                                  items:
                                    type: string
                                args:
                                  type: array
                                  items:
                                    type: string
                                env:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                    required:
                                    - name
                                    x-kubernetes-preserve-unknown-fields: true
                                resources:
                                  type: object
                                  properties:
                                    limits:
                                      type: object
                                      additionalProperties:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                    requests:
                                      type: object
                                      additionalProperties:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                  x-kubernetes-preserve-unknown-fields: true
                                ports:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      containerPort:
                                        type: integer
                                        format: int32
                                    required:
                                    - containerPort
                                    x-kubernetes-preserve-unknown-fields: true
                                volumeMounts:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      mountPath:
                                        type: string
                                    required:
                                    - name
                                    - mountPath
                                    x-kubernetes-preserve-unknown-fields: true
                              required:
                              - name
                              x-kubernetes-preserve-unknown-fields: true
                          initContainers:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                                image:
                                  type: string
                                imagePullPolicy:
                                  type: string
                                command:
                                  type: array
                                  items:
                                    type: string
                                args:
                                  type: array
                                  items:
                                    type: string
                                env:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                    required:
                                    - name
                                    x-kubernetes-preserve-unknown-fields: true
                                resources:
                                  type: object
                                  properties:
                                    limits:
                                      type: object
                                      additionalProperties:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                    requests:
                                      type: object
                                      additionalProperties:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                  x-kubernetes-preserve-unknown-fields: true
                                ports:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      containerPort:
                                        type: integer
                                        format: int32
                                    required:
                                    - containerPort
                                    x-kubernetes-preserve-unknown-fields: true
                                volumeMounts:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      mountPath:
                                        type: string
                                    required:
                                    - name
                                    - mountPath
                                    x-kubernetes-preserve-unknown-fields: true
                              required:
                              - name
                              x-kubernetes-preserve-unknown-fields: true
                          volumes:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                              required:
                              - name
                              x-kubernetes-preserve-unknown-fields: true
                          nodeSelector:
                            type: object
                            additionalProperties:
                              type: string
                          tolerations:
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                operator:
                                  type: string
                                value:
                                  type: string
                                effect:
                                  type: string
                              x-kubernetes-preserve-unknown-fields: true
                          serviceAccountName:
                            type: string
                          restartPolicy:
                            type: string
                          imagePullSecrets:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                              x-kubernetes-preserve-unknown-fields: true
                          priorityClassName:
                            type: string
                        required:
                        - containers
                        x-kubernetes-preserve-unknown-fields: true
                    x-kubernetes-preserve-unknown-fields: true
                    description: The Pod. Its first container runs Ray.
                  rayStartParams:
                    type: object
                    additionalProperties:
                      type: string
                    default: {}
                    description: Flags of `ray start`, without the dashes.
                  resources:
                    type: object
                    additionalProperties:
                      type: string
                    description: Logical Ray resources. They do not change the Pod's own.
                  labels:
                    type: object
                    additionalProperties:
                      type: string
                    description: Ray node labels, also put on the Pod.
                required:
                - template
                x-kubernetes-validations:
                - rule: '!has(self.rayStartParams) || !(''labels'' in self.rayStartParams) || oldSelf.?rayStartParams[?''labels''].hasValue()'
                  message: rayStartParams cannot have labels; use the group's labels
                  optionalOldSelf: true
                - rule: '!has(self.resources) || size(self.resources) == 0 || !has(self.rayStartParams) || !(''num-cpus'' in self.rayStartParams || ''num-gpus'' in self.rayStartParams || ''memory'' in self.rayStartParams || ''resources'' in self.rayStartParams) || oldSelf.?resources.hasValue() && [''num-cpus'', ''num-gpus'', ''memory'', ''resources''].exists(key, oldSelf.?rayStartParams[?key].hasValue())'
                  message: resources cannot be combined with num-cpus, num-gpus, memory or resources in rayStartParams
                  optionalOldSelf: true
                description: The one head node.
              workerGroupSpecs:
                type: array
                items:
                  type: object
                  properties:
                    groupName:
                      type: string
                      description: Unique within the cluster.
                    replicas:
                      type: integer
                      format: int32
                      default: 0
                      description: Replicas wanted, kept between minReplicas and maxReplicas.
                    minReplicas:
                      type: integer
                      format: int32
                      default: 0
                      description: Fewest replicas.
                    maxReplicas:
                      type: integer
                      format: int32
                      default: 2147483647
                      description: Most replicas.
                    numOfHosts:
                      type: integer
                      format: int32
                      default: 1
                      description: Pods in each replica. They come and go together.
                    scaleStrategy:
                      type: object
                      properties:
                        workersToDelete:
                          type: array
                          items:
                            type: string
                          description: Pods to remove. They are replaced unless replicas drops too.
                        scaleGate:
                          type: array
                          items:
                            type: object
                            properties:
                              type:
                                type: string
                                description: What holds the group back.
                            required:
                            - type
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys:
                          - type
                          description: Written by a queueing system. Only stored.
                      description: Which workers go first.
                    idleTimeoutSeconds:
                      type: integer
                      format: int32
                      description: This group's idle time, for autoscaler v2.
                    priority:
                      type: integer
                      format: int32
                      default: 0
                      description: Preference when scaling up, for autoscaler v2.
                    suspend:
                      type: boolean
                      description: Removes this group's Pods.
                    labelRefs:
                      type: array
                      items:
                        type: object
                        properties:
                          name:
                            type: string
                            description: The Ray label. Unset means the node label's key.
                          valueFrom:
                            type: object
                            properties:
                              nodeRef:
                                type: object
                                properties:
                                  fieldPath:
                                    type: string
                                    description: As in metadata.labels['KEY'].
                                required:
                                - fieldPath
                                description: A label of the Pod's Kubernetes node.
                            required:
                            - nodeRef
                            description: Where its value comes from.
                        required:
                        - valueFrom
                      description: Labels of the Kubernetes node to give to the Ray node.
                    template:
                      type: object
                      properties:
                        metadata:
                          type: object
                          properties:
                            name:
                              type: string
                            namespace:
                              type: string
                            labels:
                              type: object
                              additionalProperties:
                                type: string
                            annotations:
                              type: object
                              additionalProperties:
                                type: string
                          x-kubernetes-preserve-unknown-fields: true
                        spec:
                          type: object
                          properties:
                            containers:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  image:
                                    type: string
                                  imagePullPolicy:
                                    type: string
                                  command:
                                    type: array
                                    items:
                                      type: string
                                  args:
                                    type: array
                                    items:
                                      type: string
                                  env:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        value:
                                          type: string
                                      required:
                                      - name
                                      x-kubernetes-preserve-unknown-fields: true
                                  resources:
                                    type: object
                                    properties:
                                      limits:
                                        type: object
                                        additionalProperties:
                                          x-kubernetes-int-or-string: true
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                      requests:
                                        type: object
                                        additionalProperties:
                                          x-kubernetes-int-or-string: true
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  ports:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        containerPort:
                                          type: integer
                                          format: int32
                                      required:
                                      - containerPort
                                      x-kubernetes-preserve-unknown-fields: true
                                  volumeMounts:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        mountPath:
                                          type: string
                                      required:
                                      - name
                                      - mountPath
                                      x-kubernetes-preserve-unknown-fields: true
                                required:
                                - name
                                x-kubernetes-preserve-unknown-fields: true
                            initContainers:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  image:
                                    type: string
                                  imagePullPolicy:
                                    type: string
                                  command:
                                    type: array
                                    items:
                                      type: string
                                  args:
                                    type: array
                                    items:
                                      type: string
                                  env:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        value:
                                          type: string
                                      required:
                                      - name
                                      x-kubernetes-preserve-unknown-fields: true
                                  resources:
                                    type: object
                                    properties:
                                      limits:
                                        type: object
                                        additionalProperties:
                                          x-kubernetes-int-or-string: true
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                      requests:
                                        type: object
                                        additionalProperties:
                                          x-kubernetes-int-or-string: true
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  ports:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        containerPort:
                                          type: integer
                                          format: int32
                                      required:
                                      - containerPort
                                      x-kubernetes-preserve-unknown-fields: true
                                  volumeMounts:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        mountPath:
                                          type: string
                                      required:
                                      - name
                                      - mountPath
                                      x-kubernetes-preserve-unknown-fields: true
                                required:
                                - name
                                x-kubernetes-preserve-unknown-fields: true
                            volumes:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                required:
                                - name
                                x-kubernetes-preserve-unknown-fields: true
                            nodeSelector:
                              type: object
                              additionalProperties:
                                type: string
                            tolerations:
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                  value:
                                    type: string
                                  effect:
                                    type: string
                                x-kubernetes-preserve-unknown-fields: true
                            serviceAccountName:
                              type: string
                            restartPolicy:
                              type: string
                            imagePullSecrets:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                x-kubernetes-preserve-unknown-fields: true
                            priorityClassName:
                              type: string
                          required:
                          - containers
                          x-kubernetes-preserve-unknown-fields: true
                      x-kubernetes-preserve-unknown-fields: true
                      description: The Pod. Its first container runs Ray.
                    rayStartParams:
                      type: object
                      additionalProperties:
                        type: string
                      default: {}
                      description: Flags of `ray start`, without the dashes.
                    resources:
                      type: object
                      additionalProperties:
                        type: string
                      description: Logical Ray resources. They do not change the Pod's own.
                    labels:
                      type: object
                      additionalProperties:
                        type: string
                      description: Ray node labels, also put on the Pod.
                  required:
                  - groupName
                  - minReplicas
                  - maxReplicas
                  - template
                  x-kubernetes-validations:
                  - rule: '!has(self.rayStartParams) || !(''labels'' in self.rayStartParams) || oldSelf.?rayStartParams[?''labels''].hasValue()'
                    message: rayStartParams cannot have labels; use the group's labels
                    optionalOldSelf: true
                  - rule: '!has(self.resources) || size(self.resources) == 0 || !has(self.rayStartParams) || !(''num-cpus'' in self.rayStartParams || ''num-gpus'' in self.rayStartParams || ''memory'' in self.rayStartParams || ''resources'' in self.rayStartParams) || oldSelf.?resources.hasValue() && [''num-cpus'', ''num-gpus'', ''memory'', ''resources''].exists(key, oldSelf.?rayStartParams[?key].hasValue())'
                    message: resources cannot be combined with num-cpus, num-gpus, memory or resources in rayStartParams
                    optionalOldSelf: true
                  - rule: self.minReplicas >= 0 || oldSelf.?minReplicas.orValue(0) < 0
                    message: minReplicas cannot be negative
                    optionalOldSelf: true
                  - rule: self.minReplicas <= self.maxReplicas || oldSelf.?minReplicas.orValue(0) > oldSelf.?maxReplicas.orValue(0)
                    message: minReplicas cannot be more than maxReplicas
                    optionalOldSelf: true
                default: []
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - groupName
                description: Groups of like workers.
              suspend:
                type: boolean
                description: Removes all Pods and keeps the Services.
              idleTerminationOptions:
                type: object
                properties:
                  timeoutSeconds:
                    type: integer
                    format: int32
                    minimum: 0
                    description: How long the cluster may be without a driver.
                  policy:
                    type: string
                    enum:
                    - Suspend
                    - Delete
                    description: What happens then. Unset means Suspend.
                required:
                - timeoutSeconds
                description: Has Ray's autoscaler end a cluster that has no driver.
              idleSuspend:
                type: boolean
                description: Set by that autoscaler. Acts as suspend does.
              managedBy:
                type: string
                x-kubernetes-validations:
                - rule: self == oldSelf
                  message: the managedBy field is immutable
                - rule: self in ['ray.io/kuberay-operator', 'kueue.x-k8s.io/multikueue']
                  message: the managedBy field value must be either 'ray.io/kuberay-operator' or 'kueue.x-k8s.io/multikueue'
                description: The controller in charge. Any other than ray.io/kuberay-operator is left alone.
              headServiceAnnotations:
                type: object
                additionalProperties:
                  type: string
                description: Annotations of the head Service.
              enableInTreeAutoscaling:
                type: boolean
                description: Runs Ray's autoscaler beside the head.
              autoscalerOptions:
                type: object
                properties:
                  version:
                    type: string
                    enum:
                    - v1
                    - v2
                    description: Which autoscaler runs. Unset lets Ray choose.
                  idleTimeoutSeconds:
                    type: integer
                    format: int32
                    description: How long a worker may idle before it is removed. Ray's default is 60.
                  upscalingMode:
                    type: string
                    enum:
                    - Default
                    - Aggressive
                    - Conservative
                    description: Conservative limits how many workers start at once.
                  image:
                    type: string
                    description: Image of the sidecar, instead of the head's.
                  imagePullPolicy:
                    type: string
                    description: Pull policy of the sidecar.
                  resources:
                    type: object
                    properties:
                      limits:
                        type: object
                        additionalProperties:
                          x-kubernetes-int-or-string: true
                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                      requests:
                        type: object
                        additionalProperties:
                          x-kubernetes-int-or-string: true
                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                    x-kubernetes-preserve-unknown-fields: true
                    description: Resources of the sidecar, instead of 500m and 512Mi.
                  securityContext:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    description: Security context of the sidecar.
                  command:
                    type: array
                    items:
                      type: string
                    description: Replaces the sidecar's command.
                  args:
                    type: array
                    items:
                      type: string
                    description: Replaces the sidecar's arguments.
                  env:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        value:
                          type: string
                      required:
                      - name
                      x-kubernetes-preserve-unknown-fields: true
                    description: Added to the sidecar's environment.
                  envFrom:
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    description: Added to the sidecar's environment.
                  volumeMounts:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        mountPath:
                          type: string
                      required:
                      - name
                      - mountPath
                      x-kubernetes-preserve-unknown-fields: true
                    description: Added to the sidecar's mounts.
                description: Settings of the autoscaler.
              authOptions:
                type: object
                properties:
                  mode:
                    type: string
                    enum:
                    - disabled
                    - token
                    description: With token, every request to Ray needs the cluster's token. Unset means token from Ray 2.61.
                  secretName:
                    type: string
                    description: An existing Secret with the key auth_token. Unset generates one.
                  enableK8sTokenAuth:
                    type: boolean
                    description: Has Kubernetes verify tokens instead.
                x-kubernetes-validations:
                - rule: '!has(self.enableK8sTokenAuth) || !self.enableK8sTokenAuth || !has(self.secretName) || self.secretName == '''''
                  message: enableK8sTokenAuth cannot be combined with secretName
                description: Who may use the cluster.
              upgradeStrategy:
                type: object
                properties:
                  type:
                    type: string
                    enum:
                    - Recreate
                    - None
                    description: Recreate replaces all Pods.
                description: What an edit does to running Pods.
              gcsFaultToleranceOptions:
                type: object
                properties:
                  backend:
                    type: string
                    enum:
                    - redis
                    - rocksdb
                    x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: backend cannot be changed
                    description: Where the GCS keeps its state. Unset means redis.
                  redisAddress:
                    type: string
                    description: Host and port of Redis.
                  redisUsername:
                    type: object
                    properties:
                      value:
                        type: string
                        description: The text itself.
                      valueFrom:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        description: Where to read it.
                    description: User name for Redis.
                  redisPassword:
                    type: object
                    properties:
                      value:
                        type: string
                        description: The text itself.
                      valueFrom:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        description: Where to read it.
                    description: Password for Redis.
                  externalStorageNamespace:
                    type: string
                    description: Prefix of this cluster's keys. Unset means the cluster's UID.
                  storage:
                    type: object
                    properties:
                      claimName:
                        type: string
                        description: An existing PersistentVolumeClaim.
                      size:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        description: Size of the claim to create. Unset means 1Gi.
                      storageClassName:
                        type: string
                        description: Its storage class.
                      accessModes:
                        type: array
                        items:
                          type: string
                        description: Its access modes. Unset means ReadWriteOnce.
                      subPath:
                        type: string
                        description: Folder inside the volume.
                      deletionPolicy:
                        type: string
                        enum:
                        - DeleteWithCluster
                        - Retain
                        description: Retain lets the claim outlive the cluster.
                    description: The volume of the rocksdb backend.
                  activePassiveHeadOptions:
                    type: object
                    properties:
                      enabled:
                        type: boolean
                        description: Asks for one.
                      leaseDurationSeconds:
                        type: integer
                        format: int32
                        minimum: 1
                        description: How long the active head's lease lasts. Unset means 15.
                      renewDeadlineSeconds:
                        type: integer
                        format: int32
                        minimum: 1
                        description: How long it tries to renew it. Unset means 10.
                      retryPeriodSeconds:
                        type: integer
                        format: int32
                        minimum: 1
                        description: Time between two tries. Unset means 2.
                    description: 'For a standby head. Only stored: none is made.'
                description: Lets the cluster outlive its head.
              networkPolicy:
                type: object
                properties:
                  mode:
                    type: string
                    enum:
                    - DenyAll
                    - DenyAllIngress
                    - DenyAllEgress
                    default: DenyAll
                    description: Which directions are closed.
                  head:
                    type: object
                    properties:
                      ingressRules:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        description: More traffic to let in.
                      egressRules:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        description: More traffic to let out.
                    description: Exceptions for the head.
                  worker:
                    type: object
                    properties:
                      ingressRules:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        description: More traffic to let in.
                      egressRules:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        description: More traffic to let out.
                    description: Exceptions for workers.
                  workerGroups:
                    type: array
                    items:
                      type: object
                      properties:
                        ingressRules:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          description: More traffic to let in.
                        egressRules:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          description: More traffic to let out.
                        groupName:
                          type: string
                          description: The group that these rules are for.
                      required:
                      - groupName
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys:
                    - groupName
                    description: Exceptions for single groups, instead of those for workers.
                description: Isolates the cluster's Pods.
              tlsOptions:
                type: object
                properties:
                  enabled:
                    type: boolean
                    description: Turns it on.
                description: Mutual TLS between nodes.
              historyServerOptions:
                type: object
                properties:
                  collectorOptions:
                    type: object
                    properties:
                      image:
                        type: string
                        description: Image of the sidecar.
                      imagePullPolicy:
                        type: string
                        description: Its pull policy.
                      resources:
                        type: object
                        properties:
                          limits:
                            type: object
                            additionalProperties:
                              x-kubernetes-int-or-string: true
                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                          requests:
                            type: object
                            additionalProperties:
                              x-kubernetes-int-or-string: true
                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        x-kubernetes-preserve-unknown-fields: true
                        description: Its resources.
                      env:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                        description: Its environment.
                    description: The sidecar that collects logs and events.
                description: For KubeRay's history server. Ignored, since the recorder needs no sidecar.
            required:
            - headGroupSpec
            x-kubernetes-validations:
            - rule: '!has(self.gcsFaultToleranceOptions) || !has(self.headGroupSpec.rayStartParams) || !(''redis-password'' in self.headGroupSpec.rayStartParams) || self.headGroupSpec.rayStartParams[''redis-password''] == '''' || oldSelf.?gcsFaultToleranceOptions.hasValue() && oldSelf.?headGroupSpec.?rayStartParams[?''redis-password''].orValue('''') != '''''
              message: redis-password in rayStartParams cannot be combined with gcsFaultToleranceOptions; use its redisPassword
              optionalOldSelf: true
            description: What is wanted.
          status:
            type: object
            properties:
              state:
                type: string
                description: ready once all Pods have been ready; suspended once they are gone.
              reason:
                type: string
                description: Unused; see conditions.
              conditions:
                type: array
                items:
                  type: object
                  properties:
                    type:
                      type: string
                      description: What the condition is about.
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      description: Whether it holds.
                    reason:
                      type: string
                      description: Why, in one word.
                    message:
                      type: string
                      description: Why, for people.
                    lastTransitionTime:
                      type: string
                      format: date-time
                      description: When status last changed.
                    observedGeneration:
                      type: integer
                      format: int64
                      description: The generation that it is based on.
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
                description: What holds now, and why.
              desiredWorkerReplicas:
                type: integer
                format: int32
                description: Worker Pods wanted.
              minWorkerReplicas:
                type: integer
                format: int32
                description: Fewest worker Pods.
              maxWorkerReplicas:
                type: integer
                format: int32
                description: Most worker Pods.
              availableWorkerReplicas:
                type: integer
                format: int32
                description: Worker Pods that are running.
              readyWorkerReplicas:
                type: integer
                format: int32
                description: Worker Pods that are running and ready.
              desiredCPU:
                x-kubernetes-int-or-string: true
                pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                description: CPU that all templates ask for.
              desiredMemory:
                x-kubernetes-int-or-string: true
                pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                description: Memory that all templates ask for.
              desiredGPU:
                x-kubernetes-int-or-string: true
                pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                description: GPUs that all templates ask for.
              desiredTPU:
                x-kubernetes-int-or-string: true
                pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                description: TPU chips that all templates ask for.
              endpoints:
                type: object
                additionalProperties:
                  type: string
                description: Ports of the head Service, by name.
              head:
                type: object
                properties:
                  podName:
                    type: string
                    description: Name of the head Pod.
                  podIP:
                    type: string
                    description: Its address.
                  serviceName:
                    type: string
                    description: Name of the head Service.
                  serviceIP:
                    type: string
                    description: Its address; the Pod's if it is headless.
                description: Where the head is.
              stateTransitionTimes:
                type: object
                additionalProperties:
                  type: string
                  format: date-time
                description: When each state was last entered.
              lastUpdateTime:
                type: string
                format: date-time
                description: When this status was written.
              observedGeneration:
                type: integer
                format: int64
                description: The generation that it is based on.
            default:
              observedGeneration: -1
            description: What the operator last saw.
        description: A Ray head and its groups of workers.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: rayjobs.ray.io
spec:
  group: ray.io
  scope: Namespaced
  names:
    kind: RayJob
    listKind: RayJobList
    singular: rayjob
    plural: rayjobs
    categories:
    - all
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: job status
      type: string
      jsonPath: .status.jobStatus
    - name: deployment status
      type: string
      jsonPath: .status.jobDeploymentStatus
    - name: ray cluster name
      type: string
      jsonPath: .status.rayClusterName
    - name: start time
      type: string
      jsonPath: .status.startTime
    - name: end time
      type: string
      jsonPath: .status.endTime
    - name: age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        type: object
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            type: object
            properties:
              entrypoint:
                type: string
                description: The shell command to run in Ray, exactly as written.
              runtimeEnvYAML:
                type: string
                description: Ray's runtime environment, as YAML text.
              metadata:
                type: object
                additionalProperties:
                  type: string
                description: Stored with the job in Ray.
              jobId:
                type: string
                description: Ray's submission id. Unset generates one.
              entrypointNumCpus:
                type: number
                description: CPUs reserved for the driver.
              entrypointNumGpus:
                type: number
                description: GPUs reserved for the driver.
              entrypointResources:
                type: string
                description: Other resources reserved for the driver, as JSON text.
              rayClusterSpec:
                type: object
                properties:
                  rayVersion:
                    type: string
                    description: The version of Ray, unless the image is Ray's own and says so. Also what `helio run` installs.
                  headGroupSpec:
                    type: object
                    properties:
                      serviceType:
                        type: string
                        description: Type of the head Service. Unset gives a headless one.
                      headService:
                        type: object
                        properties:
                          metadata:
                            type: object
                            properties:
                              name:
                                type: string
                              namespace:
                                type: string
                              labels:
                                type: object
                                additionalProperties:
                                  type: string
                              annotations:
                                type: object
                                additionalProperties:
                                  type: string
                            x-kubernetes-preserve-unknown-fields: true
                          spec:
                            type: object
                            properties:
                              type:
                                type: string
                              ports:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    port:
                                      type: integer
                                      format: int32
                                    targetPort:
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  x-kubernetes-preserve-unknown-fields: true
                            x-kubernetes-preserve-unknown-fields: true
                        x-kubernetes-preserve-unknown-fields: true
                        description: A whole Service to base the head Service on.
                      enableIngress:
                        type: boolean
                        description: Exposes the dashboard through an Ingress.
                      ingressOptions:
                        type: object
                        properties:
                          host:
                            type: string
                            description: Host name to match. Unset matches any.
                          path:
                            type: string
                            description: Path to match. Unset means /.
                          pathType:
                            type: string
                            enum:
                            - Exact
                            - Prefix
                            - ImplementationSpecific
                            description: How to match it.
                          tls:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: Certificates to serve.
                        description: Details of that Ingress.
                      template:
                        type: object
                        properties:
                          metadata:
                            type: object
                            properties:
                              name:
                                type: string
                              namespace:
                                type: string
                              labels:
                                type: object
                                additionalProperties:
                                  type: string
                              annotations:
                                type: object
                                additionalProperties:
                                  type: string
                            x-kubernetes-preserve-unknown-fields: true
                          spec:
                            type: object
                            properties:
                              containers:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    image:
                                      type: string
                                    imagePullPolicy:
                                      type: string
                                    command:
                                      type: array
                                      items:
                                        type: string
                                    args:
                                      type: array
                                      items:
                                        type: string
                                    env:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        x-kubernetes-preserve-unknown-fields: true
                                    resources:
                                      type: object
                                      properties:
                                        limits:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        requests:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                      x-kubernetes-preserve-unknown-fields: true
                                    ports:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          containerPort:
                                            type: integer
                                            format: int32
                                        required:
                                        - containerPort
                                        x-kubernetes-preserve-unknown-fields: true
                                    volumeMounts:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          mountPath:
                                            type: string
                                        required:
                                        - name
                                        - mountPath
                                        x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - name
                                  x-kubernetes-preserve-unknown-fields: true
                              initContainers:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    image:
                                      type: string
                                    imagePullPolicy:
                                      type: string
                                    command:
                                      type: array
                                      items:
                                        type: string
                                    args:
                                      type: array
                                      items:
                                        type: string
                                    env:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        x-kubernetes-preserve-unknown-fields: true
                                    resources:
                                      type: object
                                      properties:
                                        limits:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        requests:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                      x-kubernetes-preserve-unknown-fields: true
                                    ports:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          containerPort:
                                            type: integer
                                            format: int32
                                        required:
                                        - containerPort
                                        x-kubernetes-preserve-unknown-fields: true
                                    volumeMounts:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          mountPath:
                                            type: string
                                        required:
                                        - name
                                        - mountPath
                                        x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - name
                                  x-kubernetes-preserve-unknown-fields: true
                              volumes:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                  required:
                                  - name
                                  x-kubernetes-preserve-unknown-fields: true
                              nodeSelector:
                                type: object
                                additionalProperties:
                                  type: string
                              tolerations:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                    operator:
                                      type: string
                                    value:
                                      type: string
                                    effect:
                                      type: string
                                  x-kubernetes-preserve-unknown-fields: true
                              serviceAccountName:
                                type: string
                              restartPolicy:
                                type: string
                              imagePullSecrets:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                  x-kubernetes-preserve-unknown-fields: true
                              priorityClassName:
                                type: string
                            required:
                            - containers
                            x-kubernetes-preserve-unknown-fields: true
                        x-kubernetes-preserve-unknown-fields: true
                        description: The Pod. Its first container runs Ray.
                      rayStartParams:
                        type: object
                        additionalProperties:
                          type: string
                        default: {}
                        description: Flags of `ray start`, without the dashes.
                      resources:
                        type: object
                        additionalProperties:
                          type: string
                        description: Logical Ray resources. They do not change the Pod's own.
                      labels:
                        type: object
                        additionalProperties:
                          type: string
                        description: Ray node labels, also put on the Pod.
                    required:
                    - template
                    x-kubernetes-validations:
                    - rule: '!has(self.rayStartParams) || !(''labels'' in self.rayStartParams) || oldSelf.?rayStartParams[?''labels''].hasValue()'
                      message: rayStartParams cannot have labels; use the group's labels
                      optionalOldSelf: true
                    - rule: '!has(self.resources) || size(self.resources) == 0 || !has(self.rayStartParams) || !(''num-cpus'' in self.rayStartParams || ''num-gpus'' in self.rayStartParams || ''memory'' in self.rayStartParams || ''resources'' in self.rayStartParams) || oldSelf.?resources.hasValue() && [''num-cpus'', ''num-gpus'', ''memory'', ''resources''].exists(key, oldSelf.?rayStartParams[?key].hasValue())'
                      message: resources cannot be combined with num-cpus, num-gpus, memory or resources in rayStartParams
                      optionalOldSelf: true
                    description: The one head node.
                  workerGroupSpecs:
                    type: array
                    items:
                      type: object
                      properties:
                        groupName:
                          type: string
                          description: Unique within the cluster.
                        replicas:
                          type: integer
                          format: int32
                          default: 0
                          description: Replicas wanted, kept between minReplicas and maxReplicas.
                        minReplicas:
                          type: integer
                          format: int32
                          default: 0
                          description: Fewest replicas.
                        maxReplicas:
                          type: integer
                          format: int32
                          default: 2147483647
                          description: Most replicas.
                        numOfHosts:
                          type: integer
                          format: int32
                          default: 1
                          description: Pods in each replica. They come and go together.
                        scaleStrategy:
                          type: object
                          properties:
                            workersToDelete:
                              type: array
                              items:
                                type: string
                              description: Pods to remove. They are replaced unless replicas drops too.
                            scaleGate:
                              type: array
                              items:
                                type: object
                                properties:
                                  type:
                                    type: string
                                    description: What holds the group back.
                                required:
                                - type
                              x-kubernetes-list-type: map
                              x-kubernetes-list-map-keys:
                              - type
                              description: Written by a queueing system. Only stored.
                          description: Which workers go first.
                        idleTimeoutSeconds:
                          type: integer
                          format: int32
                          description: This group's idle time, for autoscaler v2.
                        priority:
                          type: integer
                          format: int32
                          default: 0
                          description: Preference when scaling up, for autoscaler v2.
                        suspend:
                          type: boolean
                          description: Removes this group's Pods.
                        labelRefs:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                                description: The Ray label. Unset means the node label's key.
                              valueFrom:
                                type: object
                                properties:
                                  nodeRef:
                                    type: object
                                    properties:
                                      fieldPath:
                                        type: string
                                        description: As in metadata.labels['KEY'].
                                    required:
                                    - fieldPath
                                    description: A label of the Pod's Kubernetes node.
                                required:
                                - nodeRef
                                description: Where its value comes from.
                            required:
                            - valueFrom
                          description: Labels of the Kubernetes node to give to the Ray node.
                        template:
                          type: object
                          properties:
                            metadata:
                              type: object
                              properties:
                                name:
                                  type: string
                                namespace:
                                  type: string
                                labels:
                                  type: object
                                  additionalProperties:
                                    type: string
                                annotations:
                                  type: object
                                  additionalProperties:
                                    type: string
                              x-kubernetes-preserve-unknown-fields: true
                            spec:
                              type: object
                              properties:
                                containers:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      image:
                                        type: string
                                      imagePullPolicy:
                                        type: string
                                      command:
                                        type: array
                                        items:
                                          type: string
                                      args:
                                        type: array
                                        items:
                                          type: string
                                      env:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                          - name
                                          x-kubernetes-preserve-unknown-fields: true
                                      resources:
                                        type: object
                                        properties:
                                          limits:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                          requests:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        x-kubernetes-preserve-unknown-fields: true
                                      ports:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            containerPort:
                                              type: integer
                                              format: int32
                                          required:
                                          - containerPort
                                          x-kubernetes-preserve-unknown-fields: true
                                      volumeMounts:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            mountPath:
                                              type: string
                                          required:
                                          - name
                                          - mountPath
                                          x-kubernetes-preserve-unknown-fields: true
                                    required:
                                    - name
                                    x-kubernetes-preserve-unknown-fields: true
                                initContainers:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      image:
                                        type: string
                                      imagePullPolicy:
                                        type: string
                                      command:
                                        type: array
                                        items:
                                          type: string
                                      args:
                                        type: array
                                        items:
                                          type: string
                                      env:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                          - name
                                          x-kubernetes-preserve-unknown-fields: true
                                      resources:
                                        type: object
                                        properties:
                                          limits:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                          requests:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        x-kubernetes-preserve-unknown-fields: true
                                      ports:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            containerPort:
                                              type: integer
                                              format: int32
                                          required:
                                          - containerPort
                                          x-kubernetes-preserve-unknown-fields: true
                                      volumeMounts:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            mountPath:
                                              type: string
                                          required:
                                          - name
                                          - mountPath
                                          x-kubernetes-preserve-unknown-fields: true
                                    required:
                                    - name
                                    x-kubernetes-preserve-unknown-fields: true
                                volumes:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                    required:
                                    - name
                                    x-kubernetes-preserve-unknown-fields: true
                                nodeSelector:
                                  type: object
                                  additionalProperties:
                                    type: string
                                tolerations:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      value:
                                        type: string
                                      effect:
                                        type: string
                                    x-kubernetes-preserve-unknown-fields: true
                                serviceAccountName:
                                  type: string
                                restartPolicy:
                                  type: string
                                imagePullSecrets:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                    x-kubernetes-preserve-unknown-fields: true
                                priorityClassName:
                                  type: string
                              required:
                              - containers
                              x-kubernetes-preserve-unknown-fields: true
                          x-kubernetes-preserve-unknown-fields: true
                          description: The Pod. Its first container runs Ray.
                        rayStartParams:
                          type: object
                          additionalProperties:
                            type: string
                          default: {}
                          description: Flags of `ray start`, without the dashes.
                        resources:
                          type: object
                          additionalProperties:
                            type: string
                          description: Logical Ray resources. They do not change the Pod's own.
                        labels:
                          type: object
                          additionalProperties:
                            type: string
                          description: Ray node labels, also put on the Pod.
                      required:
                      - groupName
                      - minReplicas
                      - maxReplicas
                      - template
                      x-kubernetes-validations:
                      - rule: '!has(self.rayStartParams) || !(''labels'' in self.rayStartParams) || oldSelf.?rayStartParams[?''labels''].hasValue()'
                        message: rayStartParams cannot have labels; use the group's labels
                        optionalOldSelf: true
                      - rule: '!has(self.resources) || size(self.resources) == 0 || !has(self.rayStartParams) || !(''num-cpus'' in self.rayStartParams || ''num-gpus'' in self.rayStartParams || ''memory'' in self.rayStartParams || ''resources'' in self.rayStartParams) || oldSelf.?resources.hasValue() && [''num-cpus'', ''num-gpus'', ''memory'', ''resources''].exists(key, oldSelf.?rayStartParams[?key].hasValue())'
                        message: resources cannot be combined with num-cpus, num-gpus, memory or resources in rayStartParams
                        optionalOldSelf: true
                      - rule: self.minReplicas >= 0 || oldSelf.?minReplicas.orValue(0) < 0
                        message: minReplicas cannot be negative
                        optionalOldSelf: true
                      - rule: self.minReplicas <= self.maxReplicas || oldSelf.?minReplicas.orValue(0) > oldSelf.?maxReplicas.orValue(0)
                        message: minReplicas cannot be more than maxReplicas
                        optionalOldSelf: true
                    default: []
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys:
                    - groupName
                    description: Groups of like workers.
                  suspend:
                    type: boolean
                    description: Removes all Pods and keeps the Services.
                  idleTerminationOptions:
                    type: object
                    properties:
                      timeoutSeconds:
                        type: integer
                        format: int32
                        minimum: 0
                        description: How long the cluster may be without a driver.
                      policy:
                        type: string
                        enum:
                        - Suspend
                        - Delete
                        description: What happens then. Unset means Suspend.
                    required:
                    - timeoutSeconds
                    description: Has Ray's autoscaler end a cluster that has no driver.
                  idleSuspend:
                    type: boolean
                    description: Set by that autoscaler. Acts as suspend does.
                  managedBy:
                    type: string
                    x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: the managedBy field is immutable
                    - rule: self in ['ray.io/kuberay-operator', 'kueue.x-k8s.io/multikueue']
                      message: the managedBy field value must be either 'ray.io/kuberay-operator' or 'kueue.x-k8s.io/multikueue'
                    description: The controller in charge. Any other than ray.io/kuberay-operator is left alone.
                  headServiceAnnotations:
                    type: object
                    additionalProperties:
                      type: string
                    description: Annotations of the head Service.
                  enableInTreeAutoscaling:
                    type: boolean
                    description: Runs Ray's autoscaler beside the head.
                  autoscalerOptions:
                    type: object
                    properties:
                      version:
                        type: string
                        enum:
                        - v1
                        - v2
                        description: Which autoscaler runs. Unset lets Ray choose.
                      idleTimeoutSeconds:
                        type: integer
                        format: int32
                        description: How long a worker may idle before it is removed. Ray's default is 60.
                      upscalingMode:
                        type: string
                        enum:
                        - Default
                        - Aggressive
                        - Conservative
                        description: Conservative limits how many workers start at once.
                      image:
                        type: string
                        description: Image of the sidecar, instead of the head's.
                      imagePullPolicy:
                        type: string
                        description: Pull policy of the sidecar.
                      resources:
                        type: object
                        properties:
                          limits:
                            type: object
                            additionalProperties:
                              x-kubernetes-int-or-string: true
                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                          requests:
                            type: object
                            additionalProperties:
                              x-kubernetes-int-or-string: true
                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        x-kubernetes-preserve-unknown-fields: true
                        description: Resources of the sidecar, instead of 500m and 512Mi.
                      securityContext:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        description: Security context of the sidecar.
                      command:
                        type: array
                        items:
                          type: string
                        description: Replaces the sidecar's command.
                      args:
                        type: array
                        items:
                          type: string
                        description: Replaces the sidecar's arguments.
                      env:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                        description: Added to the sidecar's environment.
                      envFrom:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        description: Added to the sidecar's environment.
                      volumeMounts:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            mountPath:
                              type: string
                          required:
                          - name
                          - mountPath
                          x-kubernetes-preserve-unknown-fields: true
                        description: Added to the sidecar's mounts.
                    description: Settings of the autoscaler.
                  authOptions:
                    type: object
                    properties:
                      mode:
                        type: string
                        enum:
                        - disabled
                        - token
                        description: With token, every request to Ray needs the cluster's token. Unset means token from Ray 2.61.
                      secretName:
                        type: string
                        description: An existing Secret with the key auth_token. Unset generates one.
                      enableK8sTokenAuth:
                        type: boolean
                        description: Has Kubernetes verify tokens instead.
                    x-kubernetes-validations:
                    - rule: '!has(self.enableK8sTokenAuth) || !self.enableK8sTokenAuth || !has(self.secretName) || self.secretName == '''''
                      message: enableK8sTokenAuth cannot be combined with secretName
                    description: Who may use the cluster.
                  upgradeStrategy:
                    type: object
                    properties:
                      type:
                        type: string
                        enum:
                        - Recreate
                        - None
                        description: Recreate replaces all Pods.
                    description: What an edit does to running Pods.
                  gcsFaultToleranceOptions:
                    type: object
                    properties:
                      backend:
                        type: string
                        enum:
                        - redis
                        - rocksdb
                        x-kubernetes-validations:
                        - rule: self == oldSelf
                          message: backend cannot be changed
                        description: Where the GCS keeps its state. Unset means redis.
                      redisAddress:
                        type: string
                        description: Host and port of Redis.
                      redisUsername:
                        type: object
                        properties:
                          value:
                            type: string
                            description: The text itself.
                          valueFrom:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            description: Where to read it.
                        description: User name for Redis.
                      redisPassword:
                        type: object
                        properties:
                          value:
                            type: string
                            description: The text itself.
                          valueFrom:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            description: Where to read it.
                        description: Password for Redis.
                      externalStorageNamespace:
                        type: string
                        description: Prefix of this cluster's keys. Unset means the cluster's UID.
                      storage:
                        type: object
                        properties:
                          claimName:
                            type: string
                            description: An existing PersistentVolumeClaim.
                          size:
                            x-kubernetes-int-or-string: true
                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                            description: Size of the claim to create. Unset means 1Gi.
                          storageClassName:
                            type: string
                            description: Its storage class.
                          accessModes:
                            type: array
                            items:
                              type: string
                            description: Its access modes. Unset means ReadWriteOnce.
                          subPath:
                            type: string
                            description: Folder inside the volume.
                          deletionPolicy:
                            type: string
                            enum:
                            - DeleteWithCluster
                            - Retain
                            description: Retain lets the claim outlive the cluster.
                        description: The volume of the rocksdb backend.
                      activePassiveHeadOptions:
                        type: object
                        properties:
                          enabled:
                            type: boolean
                            description: Asks for one.
                          leaseDurationSeconds:
                            type: integer
                            format: int32
                            minimum: 1
                            description: How long the active head's lease lasts. Unset means 15.
                          renewDeadlineSeconds:
                            type: integer
                            format: int32
                            minimum: 1
                            description: How long it tries to renew it. Unset means 10.
                          retryPeriodSeconds:
                            type: integer
                            format: int32
                            minimum: 1
                            description: Time between two tries. Unset means 2.
                        description: 'For a standby head. Only stored: none is made.'
                    description: Lets the cluster outlive its head.
                  networkPolicy:
                    type: object
                    properties:
                      mode:
                        type: string
                        enum:
                        - DenyAll
                        - DenyAllIngress
                        - DenyAllEgress
                        default: DenyAll
                        description: Which directions are closed.
                      head:
                        type: object
                        properties:
                          ingressRules:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: More traffic to let in.
                          egressRules:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: More traffic to let out.
                        description: Exceptions for the head.
                      worker:
                        type: object
                        properties:
                          ingressRules:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: More traffic to let in.
                          egressRules:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: More traffic to let out.
                        description: Exceptions for workers.
                      workerGroups:
                        type: array
                        items:
                          type: object
                          properties:
                            ingressRules:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              description: More traffic to let in.
                            egressRules:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              description: More traffic to let out.
                            groupName:
                              type: string
                              description: The group that these rules are for.
                          required:
                          - groupName
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys:
                        - groupName
                        description: Exceptions for single groups, instead of those for workers.
                    description: Isolates the cluster's Pods.
                  tlsOptions:
                    type: object
                    properties:
                      enabled:
                        type: boolean
                        description: Turns it on.
                    description: Mutual TLS between nodes.
                  historyServerOptions:
                    type: object
                    properties:
                      collectorOptions:
                        type: object
                        properties:
                          image:
                            type: string
                            description: Image of the sidecar.
                          imagePullPolicy:
                            type: string
                            description: Its pull policy.
                          resources:
                            type: object
                            properties:
                              limits:
                                type: object
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                              requests:
                                type: object
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                            x-kubernetes-preserve-unknown-fields: true
                            description: Its resources.
                          env:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                              required:
                              - name
                              x-kubernetes-preserve-unknown-fields: true
                            description: Its environment.
                        description: The sidecar that collects logs and events.
                    description: For KubeRay's history server. Ignored, since the recorder needs no sidecar.
                required:
                - headGroupSpec
                x-kubernetes-validations:
                - rule: '!has(self.gcsFaultToleranceOptions) || !has(self.headGroupSpec.rayStartParams) || !(''redis-password'' in self.headGroupSpec.rayStartParams) || self.headGroupSpec.rayStartParams[''redis-password''] == '''' || oldSelf.?gcsFaultToleranceOptions.hasValue() && oldSelf.?headGroupSpec.?rayStartParams[?''redis-password''].orValue('''') != '''''
                  message: redis-password in rayStartParams cannot be combined with gcsFaultToleranceOptions; use its redisPassword
                  optionalOldSelf: true
                description: The cluster to create for this job.
              clusterSelector:
                type: object
                additionalProperties:
                  type: string
                description: An existing cluster instead, named by the key ray.io/cluster.
              submissionMode:
                type: string
                default: K8sJobMode
                description: 'Who submits: a Kubernetes Job (K8sJobMode), the operator (HTTPMode), you (InteractiveMode), or a container of the head (SidecarMode).'
              submitterPodTemplate:
                type: object
                properties:
                  metadata:
                    type: object
                    properties:
                      name:
                        type: string
                      namespace:
                        type: string
                      labels:
                        type: object
                        additionalProperties:
                          type: string
                      annotations:
                        type: object
                        additionalProperties:
                          type: string
                    x-kubernetes-preserve-unknown-fields: true
                  spec:
                    type: object
                    properties:
                      containers:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            image:
                              type: string
                            imagePullPolicy:
                              type: string
                            command:
                              type: array
                              items:
                                type: string
                            args:
                              type: array
                              items:
                                type: string
                            env:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                                required:
                                - name
                                x-kubernetes-preserve-unknown-fields: true
                            resources:
                              type: object
                              properties:
                                limits:
                                  type: object
                                  additionalProperties:
                                    x-kubernetes-int-or-string: true
                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                requests:
                                  type: object
                                  additionalProperties:
                                    x-kubernetes-int-or-string: true
                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                              x-kubernetes-preserve-unknown-fields: true
                            ports:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  containerPort:
                                    type: integer
                                    format: int32
                                required:
                                - containerPort
                                x-kubernetes-preserve-unknown-fields: true
                            volumeMounts:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  mountPath:
                                    type: string
                                required:
                                - name
                                - mountPath
                                x-kubernetes-preserve-unknown-fields: true
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                      initContainers:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            image:
                              type: string
                            imagePullPolicy:
                              type: string
                            command:
                              type: array
                              items:
                                type: string
                            args:
                              type: array
                              items:
                                type: string
                            env:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                                required:
                                - name
                                x-kubernetes-preserve-unknown-fields: true
                            resources:
                              type: object
                              properties:
                                limits:
                                  type: object
                                  additionalProperties:
                                    x-kubernetes-int-or-string: true
                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                requests:
                                  type: object
                                  additionalProperties:
                                    x-kubernetes-int-or-string: true
                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                              x-kubernetes-preserve-unknown-fields: true
                            ports:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  containerPort:
                                    type: integer
                                    format: int32
                                required:
                                - containerPort
                                x-kubernetes-preserve-unknown-fields: true
                            volumeMounts:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  mountPath:
                                    type: string
                                required:
                                - name
                                - mountPath
                                x-kubernetes-preserve-unknown-fields: true
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                      volumes:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                      nodeSelector:
                        type: object
                        additionalProperties:
                          type: string
                      tolerations:
                        type: array
                        items:
                          type: object
                          properties:
                            key:
                              type: string
                            operator:
                              type: string
                            value:
                              type: string
                            effect:
                              type: string
                          x-kubernetes-preserve-unknown-fields: true
                      serviceAccountName:
                        type: string
                      restartPolicy:
                        type: string
                      imagePullSecrets:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                          x-kubernetes-preserve-unknown-fields: true
                      priorityClassName:
                        type: string
                    required:
                    - containers
                    x-kubernetes-preserve-unknown-fields: true
                x-kubernetes-preserve-unknown-fields: true
                description: The Pod of the submitting Job.
              submitterConfig:
                type: object
                properties:
                  backoffLimit:
                    type: integer
                    format: int32
                    description: Its retries. Unset means 2.
                description: Settings of the submitting Job.
              backoffLimit:
                type: integer
                format: int32
                default: 0
                description: Retries of the whole job, each on a new cluster.
              activeDeadlineSeconds:
                type: integer
                format: int32
                description: Time allowed for an attempt to finish.
              preRunningDeadlineSeconds:
                type: integer
                format: int32
                minimum: 1
                description: Time allowed for an attempt to start running.
              shutdownAfterJobFinishes:
                type: boolean
                description: Deletes the cluster when the job has ended.
              ttlSecondsAfterFinished:
                type: integer
                format: int32
                default: 0
                description: How long to wait before that.
              deletionStrategy:
                type: object
                properties:
                  deletionRules:
                    type: array
                    items:
                      type: object
                      properties:
                        policy:
                          type: string
                          enum:
                          - DeleteCluster
                          - DeleteWorkers
                          - DeleteSelf
                          - DeleteNone
                          description: What to delete.
                        condition:
                          type: object
                          properties:
                            jobStatus:
                              type: string
                              enum:
                              - SUCCEEDED
                              - FAILED
                              description: Ray's verdict to match.
                            jobDeploymentStatus:
                              type: string
                              enum:
                              - Failed
                              description: The operator's verdict to match.
                            ttlSeconds:
                              type: integer
                              format: int32
                              default: 0
                              minimum: 0
                              description: How long to wait first.
                          x-kubernetes-validations:
                          - rule: has(self.jobStatus) != has(self.jobDeploymentStatus)
                            message: give exactly one of jobStatus and jobDeploymentStatus
                          description: When.
                      required:
                      - policy
                      - condition
                    minItems: 1
                    description: Each rule applies once its condition holds.
                  onSuccess:
                    type: object
                    properties:
                      policy:
                        type: string
                        enum:
                        - DeleteCluster
                        - DeleteWorkers
                        - DeleteSelf
                        - DeleteNone
                        description: What to delete.
                    description: 'Deprecated: use deletionRules.'
                  onFailure:
                    type: object
                    properties:
                      policy:
                        type: string
                        enum:
                        - DeleteCluster
                        - DeleteWorkers
                        - DeleteSelf
                        - DeleteNone
                        description: What to delete.
                    description: 'Deprecated: use deletionRules.'
                x-kubernetes-validations:
                - rule: 'has(self.deletionRules) ? !has(self.onSuccess) && !has(self.onFailure) : has(self.onSuccess) && has(self.onFailure)'
                  message: give either deletionRules, or both onSuccess and onFailure
                description: Finer rules for what is deleted, and when.
              suspend:
                type: boolean
                description: Holds the job without a cluster.
              managedBy:
                type: string
                x-kubernetes-validations:
                - rule: self == oldSelf
                  message: the managedBy field is immutable
                - rule: self in ['ray.io/kuberay-operator', 'kueue.x-k8s.io/multikueue']
                  message: the managedBy field value must be either 'ray.io/kuberay-operator' or 'kueue.x-k8s.io/multikueue'
                description: The controller in charge. Any other than ray.io/kuberay-operator is left alone.
            description: What is wanted.
          status:
            type: object
            properties:
              jobStatus:
                type: string
                description: 'Ray''s view: PENDING, RUNNING, STOPPED, SUCCEEDED or FAILED.'
              jobDeploymentStatus:
                type: string
                description: The operator's view, such as Initializing, Running, Complete or Failed.
              reason:
                type: string
                description: Why it failed, in one word.
              message:
                type: string
                description: What Ray or the operator has to say.
              jobId:
                type: string
                description: Submission id of this attempt.
              rayClusterName:
                type: string
                description: Cluster of this attempt.
              dashboardURL:
                type: string
                description: Host and port of its dashboard.
              rayClusterStatus:
                type: object
                properties:
                  state:
                    type: string
                    description: ready once all Pods have been ready; suspended once they are gone.
                  reason:
                    type: string
                    description: Unused; see conditions.
                  conditions:
                    type: array
                    items:
                      type: object
                      properties:
                        type:
                          type: string
                          description: What the condition is about.
                        status:
                          type: string
                          enum:
                          - "True"
                          - "False"
                          - Unknown
                          description: Whether it holds.
                        reason:
                          type: string
                          description: Why, in one word.
                        message:
                          type: string
                          description: Why, for people.
                        lastTransitionTime:
                          type: string
                          format: date-time
                          description: When status last changed.
                        observedGeneration:
                          type: integer
                          format: int64
                          description: The generation that it is based on.
                      required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys:
                    - type
                    description: What holds now, and why.
                  desiredWorkerReplicas:
                    type: integer
                    format: int32
                    description: Worker Pods wanted.
                  minWorkerReplicas:
                    type: integer
                    format: int32
                    description: Fewest worker Pods.
                  maxWorkerReplicas:
                    type: integer
                    format: int32
                    description: Most worker Pods.
                  availableWorkerReplicas:
                    type: integer
                    format: int32
                    description: Worker Pods that are running.
                  readyWorkerReplicas:
                    type: integer
                    format: int32
                    description: Worker Pods that are running and ready.
                  desiredCPU:
                    x-kubernetes-int-or-string: true
                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                    description: CPU that all templates ask for.
                  desiredMemory:
                    x-kubernetes-int-or-string: true
                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                    description: Memory that all templates ask for.
                  desiredGPU:
                    x-kubernetes-int-or-string: true
                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                    description: GPUs that all templates ask for.
                  desiredTPU:
                    x-kubernetes-int-or-string: true
                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                    description: TPU chips that all templates ask for.
                  endpoints:
                    type: object
                    additionalProperties:
                      type: string
                    description: Ports of the head Service, by name.
                  head:
                    type: object
                    properties:
                      podName:
                        type: string
                        description: Name of the head Pod.
                      podIP:
                        type: string
                        description: Its address.
                      serviceName:
                        type: string
                        description: Name of the head Service.
                      serviceIP:
                        type: string
                        description: Its address; the Pod's if it is headless.
                    description: Where the head is.
                  stateTransitionTimes:
                    type: object
                    additionalProperties:
                      type: string
                      format: date-time
                    description: When each state was last entered.
                  lastUpdateTime:
                    type: string
                    format: date-time
                    description: When this status was written.
                  observedGeneration:
                    type: integer
                    format: int64
                    description: The generation that it is based on.
                description: A copy of that cluster's status.
              startTime:
                type: string
                format: date-time
                description: When this attempt began.
              endTime:
                type: string
                format: date-time
                description: When the job reached a final state.
              rayJobInfo:
                type: object
                properties:
                  startTime:
                    type: string
                    format: date-time
                    description: When Ray accepted the job.
                  endTime:
                    type: string
                    format: date-time
                    description: When Ray saw it end.
                description: Ray's own times.
              succeeded:
                type: integer
                format: int32
                default: 0
                description: Attempts that succeeded.
              failed:
                type: integer
                format: int32
                default: 0
                description: Attempts that failed.
              jobStatusCheckFailureStartTime:
                type: string
                format: date-time
                description: Since when the dashboard has not answered.
              conditions:
                type: array
                items:
                  type: object
                  properties:
                    type:
                      type: string
                      description: What the condition is about.
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      description: Whether it holds.
                    reason:
                      type: string
                      description: Why, in one word.
                    message:
                      type: string
                      description: Why, for people.
                    lastTransitionTime:
                      type: string
                      format: date-time
                      description: When status last changed.
                    observedGeneration:
                      type: integer
                      format: int64
                      description: The generation that it is based on.
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
                description: What holds now, and why.
              observedGeneration:
                type: integer
                format: int64
                description: The generation that this status is based on.
            default:
              observedGeneration: -1
            description: What the operator last saw.
        description: One command run in Ray, on a cluster made for it or on an existing one.
  - name: v1alpha1
    served: true
    storage: false
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: job status
      type: string
      jsonPath: .status.jobStatus
    - name: deployment status
      type: string
      jsonPath: .status.jobDeploymentStatus
    - name: ray cluster name
      type: string
      jsonPath: .status.rayClusterName
    - name: start time
      type: string
      jsonPath: .status.startTime
    - name: end time
      type: string
      jsonPath: .status.endTime
    - name: age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        type: object
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            type: object
            properties:
              entrypoint:
                type: string
                description: The shell command to run in Ray, exactly as written.
              runtimeEnvYAML:
                type: string
                description: Ray's runtime environment, as YAML text.
              metadata:
                type: object
                additionalProperties:
                  type: string
                description: Stored with the job in Ray.
              jobId:
                type: string
                description: Ray's submission id. Unset generates one.
              entrypointNumCpus:
                type: number
                description: CPUs reserved for the driver.
              entrypointNumGpus:
                type: number
                description: GPUs reserved for the driver.
              entrypointResources:
                type: string
                description: Other resources reserved for the driver, as JSON text.
              rayClusterSpec:
                type: object
                properties:
                  rayVersion:
                    type: string
                    description: The version of Ray, unless the image is Ray's own and says so. Also what `helio run` installs.
                  headGroupSpec:
                    type: object
                    properties:
                      serviceType:
                        type: string
                        description: Type of the head Service. Unset gives a headless one.
                      headService:
                        type: object
                        properties:
                          metadata:
                            type: object
                            properties:
                              name:
                                type: string
                              namespace:
                                type: string
                              labels:
                                type: object
                                additionalProperties:
                                  type: string
                              annotations:
                                type: object
                                additionalProperties:
                                  type: string
                            x-kubernetes-preserve-unknown-fields: true
                          spec:
                            type: object
                            properties:
                              type:
                                type: string
                              ports:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    port:
                                      type: integer
                                      format: int32
                                    targetPort:
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  x-kubernetes-preserve-unknown-fields: true
                            x-kubernetes-preserve-unknown-fields: true
                        x-kubernetes-preserve-unknown-fields: true
                        description: A whole Service to base the head Service on.
                      enableIngress:
                        type: boolean
                        description: Exposes the dashboard through an Ingress.
                      ingressOptions:
                        type: object
                        properties:
                          host:
                            type: string
                            description: Host name to match. Unset matches any.
                          path:
                            type: string
                            description: Path to match. Unset means /.
                          pathType:
                            type: string
                            enum:
                            - Exact
                            - Prefix
                            - ImplementationSpecific
                            description: How to match it.
                          tls:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: Certificates to serve.
                        description: Details of that Ingress.
                      template:
                        type: object
                        properties:
                          metadata:
                            type: object
                            properties:
                              name:
                                type: string
                              namespace:
                                type: string
                              labels:
                                type: object
                                additionalProperties:
                                  type: string
                              annotations:
                                type: object
                                additionalProperties:
                                  type: string
                            x-kubernetes-preserve-unknown-fields: true
                          spec:
                            type: object
                            properties:
                              containers:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    image:
                                      type: string
                                    imagePullPolicy:
                                      type: string
                                    command:
                                      type: array
                                      items:
                                        type: string
                                    args:
                                      type: array
                                      items:
                                        type: string
                                    env:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        x-kubernetes-preserve-unknown-fields: true
                                    resources:
                                      type: object
                                      properties:
                                        limits:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        requests:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                      x-kubernetes-preserve-unknown-fields: true
                                    ports:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          containerPort:
                                            type: integer
                                            format: int32
                                        required:
                                        - containerPort
                                        x-kubernetes-preserve-unknown-fields: true
                                    volumeMounts:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          mountPath:
                                            type: string
                                        required:
                                        - name
                                        - mountPath
                                        x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - name
                                  x-kubernetes-preserve-unknown-fields: true
                              initContainers:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    image:
                                      type: string
                                    imagePullPolicy:
                                      type: string
                                    command:
                                      type: array
                                      items:
                                        type: string
                                    args:
                                      type: array
                                      items:
                                        type: string
                                    env:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        x-kubernetes-preserve-unknown-fields: true
                                    resources:
                                      type: object
                                      properties:
                                        limits:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        requests:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                      x-kubernetes-preserve-unknown-fields: true
                                    ports:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          containerPort:
                                            type: integer
                                            format: int32
                                        required:
                                        - containerPort
                                        x-kubernetes-preserve-unknown-fields: true
                                    volumeMounts:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          mountPath:
                                            type: string
                                        required:
                                        - name
                                        - mountPath
                                        x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - name
                                  x-kubernetes-preserve-unknown-fields: true
                              volumes:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                  required:
                                  - name
                                  x-kubernetes-preserve-unknown-fields: true
                              nodeSelector:
                                type: object
                                additionalProperties:
                                  type: string
                              tolerations:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                    operator:
                                      type: string
                                    value:
                                      type: string
                                    effect:
                                      type: string
                                  x-kubernetes-preserve-unknown-fields: true
                              serviceAccountName:
                                type: string
                              restartPolicy:
                                type: string
                              imagePullSecrets:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                  x-kubernetes-preserve-unknown-fields: true
                              priorityClassName:
                                type: string
                            required:
                            - containers
                            x-kubernetes-preserve-unknown-fields: true
                        x-kubernetes-preserve-unknown-fields: true
                        description: The Pod. Its first container runs Ray.
                      rayStartParams:
                        type: object
                        additionalProperties:
                          type: string
                        default: {}
                        description: Flags of `ray start`, without the dashes.
                      resources:
                        type: object
                        additionalProperties:
                          type: string
                        description: Logical Ray resources. They do not change the Pod's own.
                      labels:
                        type: object
                        additionalProperties:
                          type: string
                        description: Ray node labels, also put on the Pod.
                    required:
                    - template
                    x-kubernetes-validations:
                    - rule: '!has(self.rayStartParams) || !(''labels'' in self.rayStartParams) || oldSelf.?rayStartParams[?''labels''].hasValue()'
                      message: rayStartParams cannot have labels; use the group's labels
                      optionalOldSelf: true
                    - rule: '!has(self.resources) || size(self.resources) == 0 || !has(self.rayStartParams) || !(''num-cpus'' in self.rayStartParams || ''num-gpus'' in self.rayStartParams || ''memory'' in self.rayStartParams || ''resources'' in self.rayStartParams) || oldSelf.?resources.hasValue() && [''num-cpus'', ''num-gpus'', ''memory'', ''resources''].exists(key, oldSelf.?rayStartParams[?key].hasValue())'
                      message: resources cannot be combined with num-cpus, num-gpus, memory or resources in rayStartParams
                      optionalOldSelf: true
                    description: The one head node.
                  workerGroupSpecs:
                    type: array
                    items:
                      type: object
                      properties:
                        groupName:
                          type: string
                          description: Unique within the cluster.
                        replicas:
                          type: integer
                          format: int32
                          default: 0
                          description: Replicas wanted, kept between minReplicas and maxReplicas.
                        minReplicas:
                          type: integer
                          format: int32
                          default: 0
                          description: Fewest replicas.
                        maxReplicas:
                          type: integer
                          format: int32
                          default: 2147483647
                          description: Most replicas.
                        numOfHosts:
                          type: integer
                          format: int32
                          default: 1
                          description: Pods in each replica. They come and go together.
                        scaleStrategy:
                          type: object
                          properties:
                            workersToDelete:
                              type: array
                              items:
                                type: string
                              description: Pods to remove. They are replaced unless replicas drops too.
                            scaleGate:
                              type: array
                              items:
                                type: object
                                properties:
                                  type:
                                    type: string
                                    description: What holds the group back.
                                required:
                                - type
                              x-kubernetes-list-type: map
                              x-kubernetes-list-map-keys:
                              - type
                              description: Written by a queueing system. Only stored.
                          description: Which workers go first.
                        idleTimeoutSeconds:
                          type: integer
                          format: int32
                          description: This group's idle time, for autoscaler v2.
                        priority:
                          type: integer
                          format: int32
                          default: 0
                          description: Preference when scaling up, for autoscaler v2.
                        suspend:
                          type: boolean
                          description: Removes this group's Pods.
                        labelRefs:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                                description: The Ray label. Unset means the node label's key.
                              valueFrom:
                                type: object
                                properties:
                                  nodeRef:
                                    type: object
                                    properties:
                                      fieldPath:
                                        type: string
                                        description: As in metadata.labels['KEY'].
                                    required:
                                    - fieldPath
                                    description: A label of the Pod's Kubernetes node.
                                required:
                                - nodeRef
                                description: Where its value comes from.
                            required:
                            - valueFrom
                          description: Labels of the Kubernetes node to give to the Ray node.
                        template:
                          type: object
                          properties:
                            metadata:
                              type: object
                              properties:
                                name:
                                  type: string
                                namespace:
                                  type: string
                                labels:
                                  type: object
                                  additionalProperties:
                                    type: string
                                annotations:
                                  type: object
                                  additionalProperties:
                                    type: string
                              x-kubernetes-preserve-unknown-fields: true
                            spec:
                              type: object
                              properties:
                                containers:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      image:
                                        type: string
                                      imagePullPolicy:
                                        type: string
                                      command:
                                        type: array
                                        items:
                                          type: string
                                      args:
                                        type: array
                                        items:
                                          type: string
                                      env:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                          - name
                                          x-kubernetes-preserve-unknown-fields: true
                                      resources:
                                        type: object
                                        properties:
                                          limits:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                          requests:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        x-kubernetes-preserve-unknown-fields: true
                                      ports:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            containerPort:
                                              type: integer
                                              format: int32
                                          required:
                                          - containerPort
                                          x-kubernetes-preserve-unknown-fields: true
                                      volumeMounts:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            mountPath:
                                              type: string
                                          required:
                                          - name
                                          - mountPath
                                          x-kubernetes-preserve-unknown-fields: true
                                    required:
                                    - name
                                    x-kubernetes-preserve-unknown-fields: true
                                initContainers:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      image:
                                        type: string
                                      imagePullPolicy:
                                        type: string
                                      command:
                                        type: array
                                        items:
                                          type: string
                                      args:
                                        type: array
                                        items:
                                          type: string
                                      env:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                          - name
                                          x-kubernetes-preserve-unknown-fields: true
                                      resources:
                                        type: object
                                        properties:
                                          limits:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                          requests:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        x-kubernetes-preserve-unknown-fields: true
                                      ports:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            containerPort:
                                              type: integer
                                              format: int32
                                          required:
                                          - containerPort
                                          x-kubernetes-preserve-unknown-fields: true
                                      volumeMounts:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            mountPath:
                                              type: string
                                          required:
                                          - name
                                          - mountPath
                                          x-kubernetes-preserve-unknown-fields: true
                                    required:
                                    - name
                                    x-kubernetes-preserve-unknown-fields: true
                                volumes:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                    required:
                                    - name
                                    x-kubernetes-preserve-unknown-fields: true
                                nodeSelector:
                                  type: object
                                  additionalProperties:
                                    type: string
                                tolerations:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      value:
                                        type: string
                                      effect:
                                        type: string
                                    x-kubernetes-preserve-unknown-fields: true
                                serviceAccountName:
                                  type: string
                                restartPolicy:
                                  type: string
                                imagePullSecrets:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                    x-kubernetes-preserve-unknown-fields: true
                                priorityClassName:
                                  type: string
                              required:
                              - containers
                              x-kubernetes-preserve-unknown-fields: true
                          x-kubernetes-preserve-unknown-fields: true
                          description: The Pod. Its first container runs Ray.
                        rayStartParams:
                          type: object
                          additionalProperties:
                            type: string
                          default: {}
                          description: Flags of `ray start`, without the dashes.
                        resources:
                          type: object
                          additionalProperties:
                            type: string
                          description: Logical Ray resources. They do not change the Pod's own.
                        labels:
                          type: object
                          additionalProperties:
                            type: string
                          description: Ray node labels, also put on the Pod.
                      required:
                      - groupName
                      - minReplicas
                      - maxReplicas
                      - template
                      x-kubernetes-validations:
                      - rule: '!has(self.rayStartParams) || !(''labels'' in self.rayStartParams) || oldSelf.?rayStartParams[?''labels''].hasValue()'
                        message: rayStartParams cannot have labels; use the group's labels
                        optionalOldSelf: true
                      - rule: '!has(self.resources) || size(self.resources) == 0 || !has(self.rayStartParams) || !(''num-cpus'' in self.rayStartParams || ''num-gpus'' in self.rayStartParams || ''memory'' in self.rayStartParams || ''resources'' in self.rayStartParams) || oldSelf.?resources.hasValue() && [''num-cpus'', ''num-gpus'', ''memory'', ''resources''].exists(key, oldSelf.?rayStartParams[?key].hasValue())'
                        message: resources cannot be combined with num-cpus, num-gpus, memory or resources in rayStartParams
                        optionalOldSelf: true
                      - rule: self.minReplicas >= 0 || oldSelf.?minReplicas.orValue(0) < 0
                        message: minReplicas cannot be negative
                        optionalOldSelf: true
                      - rule: self.minReplicas <= self.maxReplicas || oldSelf.?minReplicas.orValue(0) > oldSelf.?maxReplicas.orValue(0)
                        message: minReplicas cannot be more than maxReplicas
                        optionalOldSelf: true
                    default: []
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys:
                    - groupName
                    description: Groups of like workers.
                  suspend:
                    type: boolean
                    description: Removes all Pods and keeps the Services.
                  idleTerminationOptions:
                    type: object
                    properties:
                      timeoutSeconds:
                        type: integer
                        format: int32
                        minimum: 0
                        description: How long the cluster may be without a driver.
                      policy:
                        type: string
                        enum:
                        - Suspend
                        - Delete
                        description: What happens then. Unset means Suspend.
                    required:
                    - timeoutSeconds
                    description: Has Ray's autoscaler end a cluster that has no driver.
                  idleSuspend:
                    type: boolean
                    description: Set by that autoscaler. Acts as suspend does.
                  managedBy:
                    type: string
                    x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: the managedBy field is immutable
                    - rule: self in ['ray.io/kuberay-operator', 'kueue.x-k8s.io/multikueue']
                      message: the managedBy field value must be either 'ray.io/kuberay-operator' or 'kueue.x-k8s.io/multikueue'
                    description: The controller in charge. Any other than ray.io/kuberay-operator is left alone.
                  headServiceAnnotations:
                    type: object
                    additionalProperties:
                      type: string
                    description: Annotations of the head Service.
                  enableInTreeAutoscaling:
                    type: boolean
                    description: Runs Ray's autoscaler beside the head.
                  autoscalerOptions:
                    type: object
                    properties:
                      version:
                        type: string
                        enum:
                        - v1
                        - v2
                        description: Which autoscaler runs. Unset lets Ray choose.
                      idleTimeoutSeconds:
                        type: integer
                        format: int32
                        description: How long a worker may idle before it is removed. Ray's default is 60.
                      upscalingMode:
                        type: string
                        enum:
                        - Default
                        - Aggressive
                        - Conservative
                        description: Conservative limits how many workers start at once.
                      image:
                        type: string
                        description: Image of the sidecar, instead of the head's.
                      imagePullPolicy:
                        type: string
                        description: Pull policy of the sidecar.
                      resources:
                        type: object
                        properties:
                          limits:
                            type: object
                            additionalProperties:
                              x-kubernetes-int-or-string: true
                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                          requests:
                            type: object
                            additionalProperties:
                              x-kubernetes-int-or-string: true
                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        x-kubernetes-preserve-unknown-fields: true
                        description: Resources of the sidecar, instead of 500m and 512Mi.
                      securityContext:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        description: Security context of the sidecar.
                      command:
                        type: array
                        items:
                          type: string
                        description: Replaces the sidecar's command.
                      args:
                        type: array
                        items:
                          type: string
                        description: Replaces the sidecar's arguments.
                      env:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                        description: Added to the sidecar's environment.
                      envFrom:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        description: Added to the sidecar's environment.
                      volumeMounts:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            mountPath:
                              type: string
                          required:
                          - name
                          - mountPath
                          x-kubernetes-preserve-unknown-fields: true
                        description: Added to the sidecar's mounts.
                    description: Settings of the autoscaler.
                  authOptions:
                    type: object
                    properties:
                      mode:
                        type: string
                        enum:
                        - disabled
                        - token
                        description: With token, every request to Ray needs the cluster's token. Unset means token from Ray 2.61.
                      secretName:
                        type: string
                        description: An existing Secret with the key auth_token. Unset generates one.
                      enableK8sTokenAuth:
                        type: boolean
                        description: Has Kubernetes verify tokens instead.
                    x-kubernetes-validations:
                    - rule: '!has(self.enableK8sTokenAuth) || !self.enableK8sTokenAuth || !has(self.secretName) || self.secretName == '''''
                      message: enableK8sTokenAuth cannot be combined with secretName
                    description: Who may use the cluster.
                  upgradeStrategy:
                    type: object
                    properties:
                      type:
                        type: string
                        enum:
                        - Recreate
                        - None
                        description: Recreate replaces all Pods.
                    description: What an edit does to running Pods.
                  gcsFaultToleranceOptions:
                    type: object
                    properties:
                      backend:
                        type: string
                        enum:
                        - redis
                        - rocksdb
                        x-kubernetes-validations:
                        - rule: self == oldSelf
                          message: backend cannot be changed
                        description: Where the GCS keeps its state. Unset means redis.
                      redisAddress:
                        type: string
                        description: Host and port of Redis.
                      redisUsername:
                        type: object
                        properties:
                          value:
                            type: string
                            description: The text itself.
                          valueFrom:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            description: Where to read it.
                        description: User name for Redis.
                      redisPassword:
                        type: object
                        properties:
                          value:
                            type: string
                            description: The text itself.
                          valueFrom:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            description: Where to read it.
                        description: Password for Redis.
                      externalStorageNamespace:
                        type: string
                        description: Prefix of this cluster's keys. Unset means the cluster's UID.
                      storage:
                        type: object
                        properties:
                          claimName:
                            type: string
                            description: An existing PersistentVolumeClaim.
                          size:
                            x-kubernetes-int-or-string: true
                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                            description: Size of the claim to create. Unset means 1Gi.
                          storageClassName:
                            type: string
                            description: Its storage class.
                          accessModes:
                            type: array
                            items:
                              type: string
                            description: Its access modes. Unset means ReadWriteOnce.
                          subPath:
                            type: string
                            description: Folder inside the volume.
                          deletionPolicy:
                            type: string
                            enum:
                            - DeleteWithCluster
                            - Retain
                            description: Retain lets the claim outlive the cluster.
                        description: The volume of the rocksdb backend.
                      activePassiveHeadOptions:
                        type: object
                        properties:
                          enabled:
                            type: boolean
                            description: Asks for one.
                          leaseDurationSeconds:
                            type: integer
                            format: int32
                            minimum: 1
                            description: How long the active head's lease lasts. Unset means 15.
                          renewDeadlineSeconds:
                            type: integer
                            format: int32
                            minimum: 1
                            description: How long it tries to renew it. Unset means 10.
                          retryPeriodSeconds:
                            type: integer
                            format: int32
                            minimum: 1
                            description: Time between two tries. Unset means 2.
                        description: 'For a standby head. Only stored: none is made.'
                    description: Lets the cluster outlive its head.
                  networkPolicy:
                    type: object
                    properties:
                      mode:
                        type: string
                        enum:
                        - DenyAll
                        - DenyAllIngress
                        - DenyAllEgress
                        default: DenyAll
                        description: Which directions are closed.
                      head:
                        type: object
                        properties:
                          ingressRules:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: More traffic to let in.
                          egressRules:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: More traffic to let out.
                        description: Exceptions for the head.
                      worker:
                        type: object
                        properties:
                          ingressRules:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: More traffic to let in.
                          egressRules:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: More traffic to let out.
                        description: Exceptions for workers.
                      workerGroups:
                        type: array
                        items:
                          type: object
                          properties:
                            ingressRules:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              description: More traffic to let in.
                            egressRules:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              description: More traffic to let out.
                            groupName:
                              type: string
                              description: The group that these rules are for.
                          required:
                          - groupName
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys:
                        - groupName
                        description: Exceptions for single groups, instead of those for workers.
                    description: Isolates the cluster's Pods.
                  tlsOptions:
                    type: object
                    properties:
                      enabled:
                        type: boolean
                        description: Turns it on.
                    description: Mutual TLS between nodes.
                  historyServerOptions:
                    type: object
                    properties:
                      collectorOptions:
                        type: object
                        properties:
                          image:
                            type: string
                            description: Image of the sidecar.
                          imagePullPolicy:
                            type: string
                            description: Its pull policy.
                          resources:
                            type: object
                            properties:
                              limits:
                                type: object
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                              requests:
                                type: object
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                            x-kubernetes-preserve-unknown-fields: true
                            description: Its resources.
                          env:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                              required:
                              - name
                              x-kubernetes-preserve-unknown-fields: true
                            description: Its environment.
                        description: The sidecar that collects logs and events.
                    description: For KubeRay's history server. Ignored, since the recorder needs no sidecar.
                required:
                - headGroupSpec
                x-kubernetes-validations:
                - rule: '!has(self.gcsFaultToleranceOptions) || !has(self.headGroupSpec.rayStartParams) || !(''redis-password'' in self.headGroupSpec.rayStartParams) || self.headGroupSpec.rayStartParams[''redis-password''] == '''' || oldSelf.?gcsFaultToleranceOptions.hasValue() && oldSelf.?headGroupSpec.?rayStartParams[?''redis-password''].orValue('''') != '''''
                  message: redis-password in rayStartParams cannot be combined with gcsFaultToleranceOptions; use its redisPassword
                  optionalOldSelf: true
                description: The cluster to create for this job.
              clusterSelector:
                type: object
                additionalProperties:
                  type: string
                description: An existing cluster instead, named by the key ray.io/cluster.
              submissionMode:
                type: string
                default: K8sJobMode
                description: 'Who submits: a Kubernetes Job (K8sJobMode), the operator (HTTPMode), you (InteractiveMode), or a container of the head (SidecarMode).'
              submitterPodTemplate:
                type: object
                properties:
                  metadata:
                    type: object
                    properties:
                      name:
                        type: string
                      namespace:
                        type: string
                      labels:
                        type: object
                        additionalProperties:
                          type: string
                      annotations:
                        type: object
                        additionalProperties:
                          type: string
                    x-kubernetes-preserve-unknown-fields: true
                  spec:
                    type: object
                    properties:
                      containers:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            image:
                              type: string
                            imagePullPolicy:
                              type: string
                            command:
                              type: array
                              items:
                                type: string
                            args:
                              type: array
                              items:
                                type: string
                            env:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                                required:
                                - name
                                x-kubernetes-preserve-unknown-fields: true
                            resources:
                              type: object
                              properties:
                                limits:
                                  type: object
                                  additionalProperties:
                                    x-kubernetes-int-or-string: true
                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                requests:
                                  type: object
                                  additionalProperties:
                                    x-kubernetes-int-or-string: true
                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                              x-kubernetes-preserve-unknown-fields: true
                            ports:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  containerPort:
                                    type: integer
                                    format: int32
                                required:
                                - containerPort
                                x-kubernetes-preserve-unknown-fields: true
                            volumeMounts:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  mountPath:
                                    type: string
                                required:
                                - name
                                - mountPath
                                x-kubernetes-preserve-unknown-fields: true
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                      initContainers:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            image:
                              type: string
                            imagePullPolicy:
                              type: string
                            command:
                              type: array
                              items:
                                type: string
                            args:
                              type: array
                              items:
                                type: string
                            env:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                                required:
                                - name
                                x-kubernetes-preserve-unknown-fields: true
                            resources:
                              type: object
                              properties:
                                limits:
                                  type: object
                                  additionalProperties:
                                    x-kubernetes-int-or-string: true
                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                requests:
                                  type: object
                                  additionalProperties:
                                    x-kubernetes-int-or-string: true
                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                              x-kubernetes-preserve-unknown-fields: true
                            ports:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  containerPort:
                                    type: integer
                                    format: int32
                                required:
                                - containerPort
                                x-kubernetes-preserve-unknown-fields: true
                            volumeMounts:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  mountPath:
                                    type: string
                                required:
                                - name
                                - mountPath
                                x-kubernetes-preserve-unknown-fields: true
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                      volumes:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                      nodeSelector:
                        type: object
                        additionalProperties:
                          type: string
                      tolerations:
                        type: array
                        items:
                          type: object
                          properties:
                            key:
                              type: string
                            operator:
                              type: string
                            value:
                              type: string
                            effect:
                              type: string
                          x-kubernetes-preserve-unknown-fields: true
                      serviceAccountName:
                        type: string
                      restartPolicy:
                        type: string
                      imagePullSecrets:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                          x-kubernetes-preserve-unknown-fields: true
                      priorityClassName:
                        type: string
                    required:
                    - containers
                    x-kubernetes-preserve-unknown-fields: true
                x-kubernetes-preserve-unknown-fields: true
                description: The Pod of the submitting Job.
              submitterConfig:
                type: object
                properties:
                  backoffLimit:
                    type: integer
                    format: int32
                    description: Its retries. Unset means 2.
                description: Settings of the submitting Job.
              backoffLimit:
                type: integer
                format: int32
                default: 0
                description: Retries of the whole job, each on a new cluster.
              activeDeadlineSeconds:
                type: integer
                format: int32
                description: Time allowed for an attempt to finish.
              preRunningDeadlineSeconds:
                type: integer
                format: int32
                minimum: 1
                description: Time allowed for an attempt to start running.
              shutdownAfterJobFinishes:
                type: boolean
                description: Deletes the cluster when the job has ended.
              ttlSecondsAfterFinished:
                type: integer
                format: int32
                default: 0
                description: How long to wait before that.
              deletionStrategy:
                type: object
                properties:
                  deletionRules:
                    type: array
                    items:
                      type: object
                      properties:
                        policy:
                          type: string
                          enum:
                          - DeleteCluster
                          - DeleteWorkers
                          - DeleteSelf
                          - DeleteNone
                          description: What to delete.
                        condition:
                          type: object
                          properties:
                            jobStatus:
                              type: string
                              enum:
                              - SUCCEEDED
                              - FAILED
                              description: Ray's verdict to match.
                            jobDeploymentStatus:
                              type: string
                              enum:
                              - Failed
                              description: The operator's verdict to match.
                            ttlSeconds:
                              type: integer
                              format: int32
                              default: 0
                              minimum: 0
                              description: How long to wait first.
                          x-kubernetes-validations:
                          - rule: has(self.jobStatus) != has(self.jobDeploymentStatus)
                            message: give exactly one of jobStatus and jobDeploymentStatus
                          description: When.
                      required:
                      - policy
                      - condition
                    minItems: 1
                    description: Each rule applies once its condition holds.
                  onSuccess:
                    type: object
                    properties:
                      policy:
                        type: string
                        enum:
                        - DeleteCluster
                        - DeleteWorkers
                        - DeleteSelf
                        - DeleteNone
                        description: What to delete.
                    description: 'Deprecated: use deletionRules.'
                  onFailure:
                    type: object
                    properties:
                      policy:
                        type: string
                        enum:
                        - DeleteCluster
                        - DeleteWorkers
                        - DeleteSelf
                        - DeleteNone
                        description: What to delete.
                    description: 'Deprecated: use deletionRules.'
                x-kubernetes-validations:
                - rule: 'has(self.deletionRules) ? !has(self.onSuccess) && !has(self.onFailure) : has(self.onSuccess) && has(self.onFailure)'
                  message: give either deletionRules, or both onSuccess and onFailure
                description: Finer rules for what is deleted, and when.
              suspend:
                type: boolean
                description: Holds the job without a cluster.
              managedBy:
                type: string
                x-kubernetes-validations:
                - rule: self == oldSelf
                  message: the managedBy field is immutable
                - rule: self in ['ray.io/kuberay-operator', 'kueue.x-k8s.io/multikueue']
                  message: the managedBy field value must be either 'ray.io/kuberay-operator' or 'kueue.x-k8s.io/multikueue'
                description: The controller in charge. Any other than ray.io/kuberay-operator is left alone.
            description: What is wanted.
          status:
            type: object
            properties:
              jobStatus:
                type: string
                description: 'Ray''s view: PENDING, RUNNING, STOPPED, SUCCEEDED or FAILED.'
              jobDeploymentStatus:
                type: string
                description: The operator's view, such as Initializing, Running, Complete or Failed.
              reason:
                type: string
                description: Why it failed, in one word.
              message:
                type: string
                description: What Ray or the operator has to say.
              jobId:
                type: string
                description: Submission id of this attempt.
              rayClusterName:
                type: string
                description: Cluster of this attempt.
              dashboardURL:
                type: string
                description: Host and port of its dashboard.
              rayClusterStatus:
                type: object
                properties:
                  state:
                    type: string
                    description: ready once all Pods have been ready; suspended once they are gone.
                  reason:
                    type: string
                    description: Unused; see conditions.
                  conditions:
                    type: array
                    items:
                      type: object
                      properties:
                        type:
                          type: string
                          description: What the condition is about.
                        status:
                          type: string
                          enum:
                          - "True"
                          - "False"
                          - Unknown
                          description: Whether it holds.
                        reason:
                          type: string
                          description: Why, in one word.
                        message:
                          type: string
                          description: Why, for people.
                        lastTransitionTime:
                          type: string
                          format: date-time
                          description: When status last changed.
                        observedGeneration:
                          type: integer
                          format: int64
                          description: The generation that it is based on.
                      required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys:
                    - type
                    description: What holds now, and why.
                  desiredWorkerReplicas:
                    type: integer
                    format: int32
                    description: Worker Pods wanted.
                  minWorkerReplicas:
                    type: integer
                    format: int32
                    description: Fewest worker Pods.
                  maxWorkerReplicas:
                    type: integer
                    format: int32
                    description: Most worker Pods.
                  availableWorkerReplicas:
                    type: integer
                    format: int32
                    description: Worker Pods that are running.
                  readyWorkerReplicas:
                    type: integer
                    format: int32
                    description: Worker Pods that are running and ready.
                  desiredCPU:
                    x-kubernetes-int-or-string: true
                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                    description: CPU that all templates ask for.
                  desiredMemory:
                    x-kubernetes-int-or-string: true
                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                    description: Memory that all templates ask for.
                  desiredGPU:
                    x-kubernetes-int-or-string: true
                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                    description: GPUs that all templates ask for.
                  desiredTPU:
                    x-kubernetes-int-or-string: true
                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                    description: TPU chips that all templates ask for.
                  endpoints:
                    type: object
                    additionalProperties:
                      type: string
                    description: Ports of the head Service, by name.
                  head:
                    type: object
                    properties:
                      podName:
                        type: string
                        description: Name of the head Pod.
                      podIP:
                        type: string
                        description: Its address.
                      serviceName:
                        type: string
                        description: Name of the head Service.
                      serviceIP:
                        type: string
                        description: Its address; the Pod's if it is headless.
                    description: Where the head is.
                  stateTransitionTimes:
                    type: object
                    additionalProperties:
                      type: string
                      format: date-time
                    description: When each state was last entered.
                  lastUpdateTime:
                    type: string
                    format: date-time
                    description: When this status was written.
                  observedGeneration:
                    type: integer
                    format: int64
                    description: The generation that it is based on.
                description: A copy of that cluster's status.
              startTime:
                type: string
                format: date-time
                description: When this attempt began.
              endTime:
                type: string
                format: date-time
                description: When the job reached a final state.
              rayJobInfo:
                type: object
                properties:
                  startTime:
                    type: string
                    format: date-time
                    description: When Ray accepted the job.
                  endTime:
                    type: string
                    format: date-time
                    description: When Ray saw it end.
                description: Ray's own times.
              succeeded:
                type: integer
                format: int32
                default: 0
                description: Attempts that succeeded.
              failed:
                type: integer
                format: int32
                default: 0
                description: Attempts that failed.
              jobStatusCheckFailureStartTime:
                type: string
                format: date-time
                description: Since when the dashboard has not answered.
              conditions:
                type: array
                items:
                  type: object
                  properties:
                    type:
                      type: string
                      description: What the condition is about.
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      description: Whether it holds.
                    reason:
                      type: string
                      description: Why, in one word.
                    message:
                      type: string
                      description: Why, for people.
                    lastTransitionTime:
                      type: string
                      format: date-time
                      description: When status last changed.
                    observedGeneration:
                      type: integer
                      format: int64
                      description: The generation that it is based on.
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
                description: What holds now, and why.
              observedGeneration:
                type: integer
                format: int64
                description: The generation that this status is based on.
            default:
              observedGeneration: -1
            description: What the operator last saw.
        description: One command run in Ray, on a cluster made for it or on an existing one.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: rayservices.ray.io
spec:
  group: ray.io
  scope: Namespaced
  names:
    kind: RayService
    listKind: RayServiceList
    singular: rayservice
    plural: rayservices
    categories:
    - all
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: service status
      type: string
      jsonPath: .status.serviceStatus
    - name: num serve endpoints
      type: string
      jsonPath: .status.numServeEndpoints
    schema:
      openAPIV3Schema:
        type: object
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            type: object
            properties:
              rayClusterConfig:
                type: object
                properties:
                  rayVersion:
                    type: string
                    description: The version of Ray, unless the image is Ray's own and says so. Also what `helio run` installs.
                  headGroupSpec:
                    type: object
                    properties:
                      serviceType:
                        type: string
                        description: Type of the head Service. Unset gives a headless one.
                      headService:
                        type: object
                        properties:
                          metadata:
                            type: object
                            properties:
                              name:
                                type: string
                              namespace:
                                type: string
                              labels:
                                type: object
                                additionalProperties:
                                  type: string
                              annotations:
                                type: object
                                additionalProperties:
                                  type: string
                            x-kubernetes-preserve-unknown-fields: true
                          spec:
                            type: object
                            properties:
                              type:
                                type: string
                              ports:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    port:
                                      type: integer
                                      format: int32
                                    targetPort:
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  x-kubernetes-preserve-unknown-fields: true
                            x-kubernetes-preserve-unknown-fields: true
                        x-kubernetes-preserve-unknown-fields: true
                        description: A whole Service to base the head Service on.
                      enableIngress:
                        type: boolean
                        description: Exposes the dashboard through an Ingress.
                      ingressOptions:
                        type: object
                        properties:
                          host:
                            type: string
                            description: Host name to match. Unset matches any.
                          path:
                            type: string
                            description: Path to match. Unset means /.
                          pathType:
                            type: string
                            enum:
                            - Exact
                            - Prefix
                            - ImplementationSpecific
                            description: How to match it.
                          tls:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: Certificates to serve.
                        description: Details of that Ingress.
                      template:
                        type: object
                        properties:
                          metadata:
                            type: object
                            properties:
                              name:
                                type: string
                              namespace:
                                type: string
                              labels:
                                type: object
                                additionalProperties:
                                  type: string
                              annotations:
                                type: object
                                additionalProperties:
                                  type: string
                            x-kubernetes-preserve-unknown-fields: true
                          spec:
                            type: object
                            properties:
                              containers:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    image:
                                      type: string
                                    imagePullPolicy:
                                      type: string
                                    command:
                                      type: array
                                      items:
                                        type: string
                                    args:
                                      type: array
                                      items:
                                        type: string
                                    env:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        x-kubernetes-preserve-unknown-fields: true
                                    resources:
                                      type: object
                                      properties:
                                        limits:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        requests:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                      x-kubernetes-preserve-unknown-fields: true
                                    ports:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          containerPort:
                                            type: integer
                                            format: int32
                                        required:
                                        - containerPort
                                        x-kubernetes-preserve-unknown-fields: true
                                    volumeMounts:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          mountPath:
                                            type: string
                                        required:
                                        - name
                                        - mountPath
                                        x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - name
                                  x-kubernetes-preserve-unknown-fields: true
                              initContainers:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    image:
                                      type: string
                                    imagePullPolicy:
                                      type: string
                                    command:
                                      type: array
                                      items:
                                        type: string
                                    args:
                                      type: array
                                      items:
                                        type: string
                                    env:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        x-kubernetes-preserve-unknown-fields: true
                                    resources:
                                      type: object
                                      properties:
                                        limits:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        requests:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                      x-kubernetes-preserve-unknown-fields: true
                                    ports:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          containerPort:
                                            type: integer
                                            format: int32
                                        required:
                                        - containerPort
                                        x-kubernetes-preserve-unknown-fields: true
                                    volumeMounts:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          mountPath:
                                            type: string
                                        required:
                                        - name
                                        - mountPath
                                        x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - name
                                  x-kubernetes-preserve-unknown-fields: true
                              volumes:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                  required:
                                  - name
                                  x-kubernetes-preserve-unknown-fields: true
                              nodeSelector:
                                type: object
                                additionalProperties:
                                  type: string
                              tolerations:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                    operator:
                                      type: string
                                    value:
                                      type: string
                                    effect:
                                      type: string
                                  x-kubernetes-preserve-unknown-fields: true
                              serviceAccountName:
                                type: string
                              restartPolicy:
                                type: string
                              imagePullSecrets:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                  x-kubernetes-preserve-unknown-fields: true
                              priorityClassName:
                                type: string
                            required:
                            - containers
                            x-kubernetes-preserve-unknown-fields: true
                        x-kubernetes-preserve-unknown-fields: true
                        description: The Pod. Its first container runs Ray.
                      rayStartParams:
                        type: object
                        additionalProperties:
                          type: string
                        default: {}
                        description: Flags of `ray start`, without the dashes.
                      resources:
                        type: object
                        additionalProperties:
                          type: string
                        description: Logical Ray resources. They do not change the Pod's own.
                      labels:
                        type: object
                        additionalProperties:
                          type: string
                        description: Ray node labels, also put on the Pod.
                    required:
                    - template
                    x-kubernetes-validations:
                    - rule: '!has(self.rayStartParams) || !(''labels'' in self.rayStartParams) || oldSelf.?rayStartParams[?''labels''].hasValue()'
                      message: rayStartParams cannot have labels; use the group's labels
                      optionalOldSelf: true
                    - rule: '!has(self.resources) || size(self.resources) == 0 || !has(self.rayStartParams) || !(''num-cpus'' in self.rayStartParams || ''num-gpus'' in self.rayStartParams || ''memory'' in self.rayStartParams || ''resources'' in self.rayStartParams) || oldSelf.?resources.hasValue() && [''num-cpus'', ''num-gpus'', ''memory'', ''resources''].exists(key, oldSelf.?rayStartParams[?key].hasValue())'
                      message: resources cannot be combined with num-cpus, num-gpus, memory or resources in rayStartParams
                      optionalOldSelf: true
                    description: The one head node.
                  workerGroupSpecs:
                    type: array
                    items:
                      type: object
                      properties:
                        groupName:
                          type: string
                          description: Unique within the cluster.
                        replicas:
                          type: integer
                          format: int32
                          default: 0
                          description: Replicas wanted, kept between minReplicas and maxReplicas.
                        minReplicas:
                          type: integer
                          format: int32
                          default: 0
                          description: Fewest replicas.
                        maxReplicas:
                          type: integer
                          format: int32
                          default: 2147483647
                          description: Most replicas.
                        numOfHosts:
                          type: integer
                          format: int32
                          default: 1
                          description: Pods in each replica. They come and go together.
                        scaleStrategy:
                          type: object
                          properties:
                            workersToDelete:
                              type: array
                              items:
                                type: string
                              description: Pods to remove. They are replaced unless replicas drops too.
                            scaleGate:
                              type: array
                              items:
                                type: object
                                properties:
                                  type:
                                    type: string
                                    description: What holds the group back.
                                required:
                                - type
                              x-kubernetes-list-type: map
                              x-kubernetes-list-map-keys:
                              - type
                              description: Written by a queueing system. Only stored.
                          description: Which workers go first.
                        idleTimeoutSeconds:
                          type: integer
                          format: int32
                          description: This group's idle time, for autoscaler v2.
                        priority:
                          type: integer
                          format: int32
                          default: 0
                          description: Preference when scaling up, for autoscaler v2.
                        suspend:
                          type: boolean
                          description: Removes this group's Pods.
                        labelRefs:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                                description: The Ray label. Unset means the node label's key.
                              valueFrom:
                                type: object
                                properties:
                                  nodeRef:
                                    type: object
                                    properties:
                                      fieldPath:
                                        type: string
                                        description: As in metadata.labels['KEY'].
                                    required:
                                    - fieldPath
                                    description: A label of the Pod's Kubernetes node.
                                required:
                                - nodeRef
                                description: Where its value comes from.
                            required:
                            - valueFrom
                          description: Labels of the Kubernetes node to give to the Ray node.
                        template:
                          type: object
                          properties:
                            metadata:
                              type: object
                              properties:
                                name:
                                  type: string
                                namespace:
                                  type: string
                                labels:
                                  type: object
                                  additionalProperties:
                                    type: string
                                annotations:
                                  type: object
                                  additionalProperties:
                                    type: string
                              x-kubernetes-preserve-unknown-fields: true
                            spec:
                              type: object
                              properties:
                                containers:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      image:
                                        type: string
                                      imagePullPolicy:
                                        type: string
                                      command:
                                        type: array
                                        items:
                                          type: string
                                      args:
                                        type: array
                                        items:
                                          type: string
                                      env:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                          - name
                                          x-kubernetes-preserve-unknown-fields: true
                                      resources:
                                        type: object
                                        properties:
                                          limits:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                          requests:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        x-kubernetes-preserve-unknown-fields: true
                                      ports:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            containerPort:
                                              type: integer
                                              format: int32
                                          required:
                                          - containerPort
                                          x-kubernetes-preserve-unknown-fields: true
                                      volumeMounts:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            mountPath:
                                              type: string
                                          required:
                                          - name
                                          - mountPath
                                          x-kubernetes-preserve-unknown-fields: true
                                    required:
                                    - name
                                    x-kubernetes-preserve-unknown-fields: true
                                initContainers:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      image:
                                        type: string
                                      imagePullPolicy:
                                        type: string
                                      command:
                                        type: array
                                        items:
                                          type: string
                                      args:
                                        type: array
                                        items:
                                          type: string
                                      env:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                          - name
                                          x-kubernetes-preserve-unknown-fields: true
                                      resources:
                                        type: object
                                        properties:
                                          limits:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                          requests:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        x-kubernetes-preserve-unknown-fields: true
                                      ports:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            containerPort:
                                              type: integer
                                              format: int32
                                          required:
                                          - containerPort
                                          x-kubernetes-preserve-unknown-fields: true
                                      volumeMounts:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            mountPath:
                                              type: string
                                          required:
                                          - name
                                          - mountPath
                                          x-kubernetes-preserve-unknown-fields: true
                                    required:
                                    - name
                                    x-kubernetes-preserve-unknown-fields: true
                                volumes:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                    required:
                                    - name
                                    x-kubernetes-preserve-unknown-fields: true
                                nodeSelector:
                                  type: object
                                  additionalProperties:
                                    type: string
                                tolerations:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      value:
                                        type: string
                                      effect:
                                        type: string
                                    x-kubernetes-preserve-unknown-fields: true
                                serviceAccountName:
                                  type: string
                                restartPolicy:
                                  type: string
                                imagePullSecrets:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                    x-kubernetes-preserve-unknown-fields: true
                                priorityClassName:
                                  type: string
                              required:
                              - containers
                              x-kubernetes-preserve-unknown-fields: true
                          x-kubernetes-preserve-unknown-fields: true
                          description: The Pod. Its first container runs Ray.
                        rayStartParams:
                          type: object
                          additionalProperties:
                            type: string
                          default: {}
                          description: Flags of `ray start`, without the dashes.
                        resources:
                          type: object
                          additionalProperties:
                            type: string
                          description: Logical Ray resources. They do not change the Pod's own.
                        labels:
                          type: object
                          additionalProperties:
                            type: string
                          description: Ray node labels, also put on the Pod.
                      required:
                      - groupName
                      - minReplicas
                      - maxReplicas
                      - template
                      x-kubernetes-validations:
                      - rule: '!has(self.rayStartParams) || !(''labels'' in self.rayStartParams) || oldSelf.?rayStartParams[?''labels''].hasValue()'
                        message: rayStartParams cannot have labels; use the group's labels
                        optionalOldSelf: true
                      - rule: '!has(self.resources) || size(self.resources) == 0 || !has(self.rayStartParams) || !(''num-cpus'' in self.rayStartParams || ''num-gpus'' in self.rayStartParams || ''memory'' in self.rayStartParams || ''resources'' in self.rayStartParams) || oldSelf.?resources.hasValue() && [''num-cpus'', ''num-gpus'', ''memory'', ''resources''].exists(key, oldSelf.?rayStartParams[?key].hasValue())'
                        message: resources cannot be combined with num-cpus, num-gpus, memory or resources in rayStartParams
                        optionalOldSelf: true
                      - rule: self.minReplicas >= 0 || oldSelf.?minReplicas.orValue(0) < 0
                        message: minReplicas cannot be negative
                        optionalOldSelf: true
                      - rule: self.minReplicas <= self.maxReplicas || oldSelf.?minReplicas.orValue(0) > oldSelf.?maxReplicas.orValue(0)
                        message: minReplicas cannot be more than maxReplicas
                        optionalOldSelf: true
                    default: []
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys:
                    - groupName
                    description: Groups of like workers.
                  suspend:
                    type: boolean
                    description: Removes all Pods and keeps the Services.
                  idleTerminationOptions:
                    type: object
                    properties:
                      timeoutSeconds:
                        type: integer
                        format: int32
                        minimum: 0
                        description: How long the cluster may be without a driver.
                      policy:
                        type: string
                        enum:
                        - Suspend
                        - Delete
                        description: What happens then. Unset means Suspend.
                    required:
                    - timeoutSeconds
                    description: Has Ray's autoscaler end a cluster that has no driver.
                  idleSuspend:
                    type: boolean
                    description: Set by that autoscaler. Acts as suspend does.
                  managedBy:
                    type: string
                    x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: the managedBy field is immutable
                    - rule: self in ['ray.io/kuberay-operator', 'kueue.x-k8s.io/multikueue']
                      message: the managedBy field value must be either 'ray.io/kuberay-operator' or 'kueue.x-k8s.io/multikueue'
                    description: The controller in charge. Any other than ray.io/kuberay-operator is left alone.
                  headServiceAnnotations:
                    type: object
                    additionalProperties:
                      type: string
                    description: Annotations of the head Service.
                  enableInTreeAutoscaling:
                    type: boolean
                    description: Runs Ray's autoscaler beside the head.
                  autoscalerOptions:
                    type: object
                    properties:
                      version:
                        type: string
                        enum:
                        - v1
                        - v2
                        description: Which autoscaler runs. Unset lets Ray choose.
                      idleTimeoutSeconds:
                        type: integer
                        format: int32
                        description: How long a worker may idle before it is removed. Ray's default is 60.
                      upscalingMode:
                        type: string
                        enum:
                        - Default
                        - Aggressive
                        - Conservative
                        description: Conservative limits how many workers start at once.
                      image:
                        type: string
                        description: Image of the sidecar, instead of the head's.
                      imagePullPolicy:
                        type: string
                        description: Pull policy of the sidecar.
                      resources:
                        type: object
                        properties:
                          limits:
                            type: object
                            additionalProperties:
                              x-kubernetes-int-or-string: true
                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                          requests:
                            type: object
                            additionalProperties:
                              x-kubernetes-int-or-string: true
                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        x-kubernetes-preserve-unknown-fields: true
                        description: Resources of the sidecar, instead of 500m and 512Mi.
                      securityContext:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        description: Security context of the sidecar.
                      command:
                        type: array
                        items:
                          type: string
                        description: Replaces the sidecar's command.
                      args:
                        type: array
                        items:
                          type: string
                        description: Replaces the sidecar's arguments.
                      env:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                        description: Added to the sidecar's environment.
                      envFrom:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        description: Added to the sidecar's environment.
                      volumeMounts:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            mountPath:
                              type: string
                          required:
                          - name
                          - mountPath
                          x-kubernetes-preserve-unknown-fields: true
                        description: Added to the sidecar's mounts.
                    description: Settings of the autoscaler.
                  authOptions:
                    type: object
                    properties:
                      mode:
                        type: string
                        enum:
                        - disabled
                        - token
                        description: With token, every request to Ray needs the cluster's token. Unset means token from Ray 2.61.
                      secretName:
                        type: string
                        description: An existing Secret with the key auth_token. Unset generates one.
                      enableK8sTokenAuth:
                        type: boolean
                        description: Has Kubernetes verify tokens instead.
                    x-kubernetes-validations:
                    - rule: '!has(self.enableK8sTokenAuth) || !self.enableK8sTokenAuth || !has(self.secretName) || self.secretName == '''''
                      message: enableK8sTokenAuth cannot be combined with secretName
                    description: Who may use the cluster.
                  upgradeStrategy:
                    type: object
                    properties:
                      type:
                        type: string
                        enum:
                        - Recreate
                        - None
                        description: Recreate replaces all Pods.
                    description: What an edit does to running Pods.
                  gcsFaultToleranceOptions:
                    type: object
                    properties:
                      backend:
                        type: string
                        enum:
                        - redis
                        - rocksdb
                        x-kubernetes-validations:
                        - rule: self == oldSelf
                          message: backend cannot be changed
                        description: Where the GCS keeps its state. Unset means redis.
                      redisAddress:
                        type: string
                        description: Host and port of Redis.
                      redisUsername:
                        type: object
                        properties:
                          value:
                            type: string
                            description: The text itself.
                          valueFrom:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            description: Where to read it.
                        description: User name for Redis.
                      redisPassword:
                        type: object
                        properties:
                          value:
                            type: string
                            description: The text itself.
                          valueFrom:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            description: Where to read it.
                        description: Password for Redis.
                      externalStorageNamespace:
                        type: string
                        description: Prefix of this cluster's keys. Unset means the cluster's UID.
                      storage:
                        type: object
                        properties:
                          claimName:
                            type: string
                            description: An existing PersistentVolumeClaim.
                          size:
                            x-kubernetes-int-or-string: true
                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                            description: Size of the claim to create. Unset means 1Gi.
                          storageClassName:
                            type: string
                            description: Its storage class.
                          accessModes:
                            type: array
                            items:
                              type: string
                            description: Its access modes. Unset means ReadWriteOnce.
                          subPath:
                            type: string
                            description: Folder inside the volume.
                          deletionPolicy:
                            type: string
                            enum:
                            - DeleteWithCluster
                            - Retain
                            description: Retain lets the claim outlive the cluster.
                        description: The volume of the rocksdb backend.
                      activePassiveHeadOptions:
                        type: object
                        properties:
                          enabled:
                            type: boolean
                            description: Asks for one.
                          leaseDurationSeconds:
                            type: integer
                            format: int32
                            minimum: 1
                            description: How long the active head's lease lasts. Unset means 15.
                          renewDeadlineSeconds:
                            type: integer
                            format: int32
                            minimum: 1
                            description: How long it tries to renew it. Unset means 10.
                          retryPeriodSeconds:
                            type: integer
                            format: int32
                            minimum: 1
                            description: Time between two tries. Unset means 2.
                        description: 'For a standby head. Only stored: none is made.'
                    description: Lets the cluster outlive its head.
                  networkPolicy:
                    type: object
                    properties:
                      mode:
                        type: string
                        enum:
                        - DenyAll
                        - DenyAllIngress
                        - DenyAllEgress
                        default: DenyAll
                        description: Which directions are closed.
                      head:
                        type: object
                        properties:
                          ingressRules:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: More traffic to let in.
                          egressRules:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: More traffic to let out.
                        description: Exceptions for the head.
                      worker:
                        type: object
                        properties:
                          ingressRules:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: More traffic to let in.
                          egressRules:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: More traffic to let out.
                        description: Exceptions for workers.
                      workerGroups:
                        type: array
                        items:
                          type: object
                          properties:
                            ingressRules:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              description: More traffic to let in.
                            egressRules:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              description: More traffic to let out.
                            groupName:
                              type: string
                              description: The group that these rules are for.
                          required:
                          - groupName
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys:
                        - groupName
                        description: Exceptions for single groups, instead of those for workers.
                    description: Isolates the cluster's Pods.
                  tlsOptions:
                    type: object
                    properties:
                      enabled:
                        type: boolean
                        description: Turns it on.
                    description: Mutual TLS between nodes.
                  historyServerOptions:
                    type: object
                    properties:
                      collectorOptions:
                        type: object
                        properties:
                          image:
                            type: string
                            description: Image of the sidecar.
                          imagePullPolicy:
                            type: string
                            description: Its pull policy.
                          resources:
                            type: object
                            properties:
                              limits:
                                type: object
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                              requests:
                                type: object
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                            x-kubernetes-preserve-unknown-fields: true
                            description: Its resources.
                          env:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                              required:
                              - name
                              x-kubernetes-preserve-unknown-fields: true
                            description: Its environment.
                        description: The sidecar that collects logs and events.
                    description: For KubeRay's history server. Ignored, since the recorder needs no sidecar.
                required:
                - headGroupSpec
                x-kubernetes-validations:
                - rule: '!has(self.gcsFaultToleranceOptions) || !has(self.headGroupSpec.rayStartParams) || !(''redis-password'' in self.headGroupSpec.rayStartParams) || self.headGroupSpec.rayStartParams[''redis-password''] == '''' || oldSelf.?gcsFaultToleranceOptions.hasValue() && oldSelf.?headGroupSpec.?rayStartParams[?''redis-password''].orValue('''') != '''''
                  message: redis-password in rayStartParams cannot be combined with gcsFaultToleranceOptions; use its redisPassword
                  optionalOldSelf: true
                description: The cluster to serve from.
              serveConfigV2:
                type: string
                description: Ray Serve's configuration, as YAML text.
              upgradeStrategy:
                type: object
                properties:
                  type:
                    type: string
                    description: NewCluster (the default), NewClusterWithIncrementalUpgrade or None.
                  clusterUpgradeOptions:
                    type: object
                    properties:
                      maxSurgePercent:
                        type: integer
                        format: int32
                        default: 100
                        description: Capacity added to the new cluster at a time.
                      stepSizePercent:
                        type: integer
                        format: int32
                        description: Traffic moved at a time.
                      intervalSeconds:
                        type: integer
                        format: int32
                        description: Time between two moves.
                      gatewayClassName:
                        type: string
                        description: The class of the Gateway to create, which splits the traffic.
                      gatewayRef:
                        type: object
                        properties:
                          name:
                            type: string
                            description: Its name.
                          namespace:
                            type: string
                            description: Its namespace. Unset means the service's.
                          sectionName:
                            type: string
                            description: The listener to attach to. Unset means all.
                          port:
                            type: integer
                            format: int32
                            minimum: 1
                            description: The port of the listeners to attach to.
                          hostnames:
                            type: array
                            items:
                              type: string
                            description: Up to 16 host names to match. Unset matches any.
                          pathPrefix:
                            type: string
                            description: The paths to match. Unset means /.
                        required:
                        - name
                        description: An existing Gateway instead. It is never changed.
                    required:
                    - stepSizePercent
                    - intervalSeconds
                    description: The steps of an incremental upgrade.
                description: What an edit of rayClusterConfig does.
              serveService:
                type: object
                properties:
                  metadata:
                    type: object
                    properties:
                      name:
                        type: string
                      namespace:
                        type: string
                      labels:
                        type: object
                        additionalProperties:
                          type: string
                      annotations:
                        type: object
                        additionalProperties:
                          type: string
                    x-kubernetes-preserve-unknown-fields: true
                  spec:
                    type: object
                    properties:
                      type:
                        type: string
                      ports:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            port:
                              type: integer
                              format: int32
                            targetPort:
                              x-kubernetes-int-or-string: true
                          required:
                          - port
                          x-kubernetes-preserve-unknown-fields: true
                    x-kubernetes-preserve-unknown-fields: true
                x-kubernetes-preserve-unknown-fields: true
                description: The base of the Service that takes requests.
              excludeHeadPodFromServeSvc:
                type: boolean
                description: Keeps requests off the head.
              rayClusterDeletionDelaySeconds:
                type: integer
                format: int32
                minimum: 0
                description: How long a replaced cluster stays. Unset means 60.
              suspend:
                type: boolean
                description: Deletes the clusters and Services, until it is unset.
              managedBy:
                type: string
                x-kubernetes-validations:
                - rule: self == oldSelf
                  message: the managedBy field is immutable
                - rule: self in ['ray.io/kuberay-operator', 'kueue.x-k8s.io/multikueue']
                  message: the managedBy field value must be either 'ray.io/kuberay-operator' or 'kueue.x-k8s.io/multikueue'
                description: The controller in charge. Any other than ray.io/kuberay-operator is left alone.
              serviceUnhealthySecondThreshold:
                type: integer
                format: int32
                description: Ignored.
              deploymentUnhealthySecondThreshold:
                type: integer
                format: int32
                description: Ignored.
            required:
            - rayClusterConfig
            description: What is wanted.
          status:
            type: object
            properties:
              serviceStatus:
                type: string
                description: Running while Ready is true.
              numServeEndpoints:
                type: integer
                format: int32
                description: Ready Pods that take requests.
              activeServiceStatus:
                type: object
                properties:
                  rayClusterName:
                    type: string
                    description: The cluster.
                  rayClusterStatus:
                    type: object
                    properties:
                      state:
                        type: string
                        description: ready once all Pods have been ready; suspended once they are gone.
                      reason:
                        type: string
                        description: Unused; see conditions.
                      conditions:
                        type: array
                        items:
                          type: object
                          properties:
                            type:
                              type: string
                              description: What the condition is about.
                            status:
                              type: string
                              enum:
                              - "True"
                              - "False"
                              - Unknown
                              description: Whether it holds.
                            reason:
                              type: string
                              description: Why, in one word.
                            message:
                              type: string
                              description: Why, for people.
                            lastTransitionTime:
                              type: string
                              format: date-time
                              description: When status last changed.
                            observedGeneration:
                              type: integer
                              format: int64
                              description: The generation that it is based on.
                          required:
                          - type
                          - status
                          - reason
                          - message
                          - lastTransitionTime
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys:
                        - type
                        description: What holds now, and why.
                      desiredWorkerReplicas:
                        type: integer
                        format: int32
                        description: Worker Pods wanted.
                      minWorkerReplicas:
                        type: integer
                        format: int32
                        description: Fewest worker Pods.
                      maxWorkerReplicas:
                        type: integer
                        format: int32
                        description: Most worker Pods.
                      availableWorkerReplicas:
                        type: integer
                        format: int32
                        description: Worker Pods that are running.
                      readyWorkerReplicas:
                        type: integer
                        format: int32
                        description: Worker Pods that are running and ready.
                      desiredCPU:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        description: CPU that all templates ask for.
                      desiredMemory:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        description: Memory that all templates ask for.
                      desiredGPU:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        description: GPUs that all templates ask for.
                      desiredTPU:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        description: TPU chips that all templates ask for.
                      endpoints:
                        type: object
                        additionalProperties:
                          type: string
                        description: Ports of the head Service, by name.
                      head:
                        type: object
                        properties:
                          podName:
                            type: string
                            description: Name of the head Pod.
                          podIP:
                            type: string
                            description: Its address.
                          serviceName:
                            type: string
                            description: Name of the head Service.
                          serviceIP:
                            type: string
                            description: Its address; the Pod's if it is headless.
                        description: Where the head is.
                      stateTransitionTimes:
                        type: object
                        additionalProperties:
                          type: string
                          format: date-time
                        description: When each state was last entered.
                      lastUpdateTime:
                        type: string
                        format: date-time
                        description: When this status was written.
                      observedGeneration:
                        type: integer
                        format: int64
                        description: The generation that it is based on.
                    description: A copy of its status.
                  applicationStatuses:
                    type: object
                    additionalProperties:
                      type: object
                      properties:
                        status:
                          type: string
                          description: Serve's view, such as DEPLOYING or RUNNING.
                        message:
                          type: string
                          description: What Serve has to say.
                        serveDeploymentStatuses:
                          type: object
                          additionalProperties:
                            type: object
                            properties:
                              status:
                                type: string
                                description: Serve's view, such as UPDATING or HEALTHY.
                              message:
                                type: string
                                description: What Serve has to say.
                          description: Its deployments, by name.
                    description: Serve's status and message for each application and deployment.
                  targetCapacity:
                    type: integer
                    format: int32
                    description: With incremental upgrades, the percentage of replicas that it runs.
                  trafficRoutedPercent:
                    type: integer
                    format: int32
                    description: With incremental upgrades, its share of the requests.
                  lastTrafficMigratedTime:
                    type: string
                    format: date-time
                    description: When that share last changed.
                description: The cluster that serves.
              pendingServiceStatus:
                type: object
                properties:
                  rayClusterName:
                    type: string
                    description: The cluster.
                  rayClusterStatus:
                    type: object
                    properties:
                      state:
                        type: string
                        description: ready once all Pods have been ready; suspended once they are gone.
                      reason:
                        type: string
                        description: Unused; see conditions.
                      conditions:
                        type: array
                        items:
                          type: object
                          properties:
                            type:
                              type: string
                              description: What the condition is about.
                            status:
                              type: string
                              enum:
                              - "True"
                              - "False"
                              - Unknown
                              description: Whether it holds.
                            reason:
                              type: string
                              description: Why, in one word.
                            message:
                              type: string
                              description: Why, for people.
                            lastTransitionTime:
                              type: string
                              format: date-time
                              description: When status last changed.
                            observedGeneration:
                              type: integer
                              format: int64
                              description: The generation that it is based on.
                          required:
                          - type
                          - status
                          - reason
                          - message
                          - lastTransitionTime
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys:
                        - type
                        description: What holds now, and why.
                      desiredWorkerReplicas:
                        type: integer
                        format: int32
                        description: Worker Pods wanted.
                      minWorkerReplicas:
                        type: integer
                        format: int32
                        description: Fewest worker Pods.
                      maxWorkerReplicas:
                        type: integer
                        format: int32
                        description: Most worker Pods.
                      availableWorkerReplicas:
                        type: integer
                        format: int32
                        description: Worker Pods that are running.
                      readyWorkerReplicas:
                        type: integer
                        format: int32
                        description: Worker Pods that are running and ready.
                      desiredCPU:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        description: CPU that all templates ask for.
                      desiredMemory:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        description: Memory that all templates ask for.
                      desiredGPU:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        description: GPUs that all templates ask for.
                      desiredTPU:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        description: TPU chips that all templates ask for.
                      endpoints:
                        type: object
                        additionalProperties:
                          type: string
                        description: Ports of the head Service, by name.
                      head:
                        type: object
                        properties:
                          podName:
                            type: string
                            description: Name of the head Pod.
                          podIP:
                            type: string
                            description: Its address.
                          serviceName:
                            type: string
                            description: Name of the head Service.
                          serviceIP:
                            type: string
                            description: Its address; the Pod's if it is headless.
                        description: Where the head is.
                      stateTransitionTimes:
                        type: object
                        additionalProperties:
                          type: string
                          format: date-time
                        description: When each state was last entered.
                      lastUpdateTime:
                        type: string
                        format: date-time
                        description: When this status was written.
                      observedGeneration:
                        type: integer
                        format: int64
                        description: The generation that it is based on.
                    description: A copy of its status.
                  applicationStatuses:
                    type: object
                    additionalProperties:
                      type: object
                      properties:
                        status:
                          type: string
                          description: Serve's view, such as DEPLOYING or RUNNING.
                        message:
                          type: string
                          description: What Serve has to say.
                        serveDeploymentStatuses:
                          type: object
                          additionalProperties:
                            type: object
                            properties:
                              status:
                                type: string
                                description: Serve's view, such as UPDATING or HEALTHY.
                              message:
                                type: string
                                description: What Serve has to say.
                          description: Its deployments, by name.
                    description: Serve's status and message for each application and deployment.
                  targetCapacity:
                    type: integer
                    format: int32
                    description: With incremental upgrades, the percentage of replicas that it runs.
                  trafficRoutedPercent:
                    type: integer
                    format: int32
                    description: With incremental upgrades, its share of the requests.
                  lastTrafficMigratedTime:
                    type: string
                    format: date-time
                    description: When that share last changed.
                description: The one that is to replace it, with the same fields.
              conditions:
                type: array
                items:
                  type: object
                  properties:
                    type:
                      type: string
                      description: What the condition is about.
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      description: Whether it holds.
                    reason:
                      type: string
                      description: Why, in one word.
                    message:
                      type: string
                      description: Why, for people.
                    lastTransitionTime:
                      type: string
                      format: date-time
                      description: When status last changed.
                    observedGeneration:
                      type: integer
                      format: int64
                      description: The generation that it is based on.
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
                description: What holds now, and why.
              lastUpdateTime:
                type: string
                format: date-time
                description: When this status last changed.
              observedGeneration:
                type: integer
                format: int64
                description: The generation that this status is based on.
            default:
              observedGeneration: -1
            description: What the operator last saw.
        description: Ray Serve applications behind a stable Service, on a cluster that can be replaced while it serves.
  - name: v1alpha1
    served: true
    storage: false
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: service status
      type: string
      jsonPath: .status.serviceStatus
    - name: num serve endpoints
      type: string
      jsonPath: .status.numServeEndpoints
    schema:
      openAPIV3Schema:
        type: object
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            type: object
            properties:
              rayClusterConfig:
                type: object
                properties:
                  rayVersion:
                    type: string
                    description: The version of Ray, unless the image is Ray's own and says so. Also what `helio run` installs.
                  headGroupSpec:
                    type: object
                    properties:
                      serviceType:
                        type: string
                        description: Type of the head Service. Unset gives a headless one.
                      headService:
                        type: object
                        properties:
                          metadata:
                            type: object
                            properties:
                              name:
                                type: string
                              namespace:
                                type: string
                              labels:
                                type: object
                                additionalProperties:
                                  type: string
                              annotations:
                                type: object
                                additionalProperties:
                                  type: string
                            x-kubernetes-preserve-unknown-fields: true
                          spec:
                            type: object
                            properties:
                              type:
                                type: string
                              ports:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    port:
                                      type: integer
                                      format: int32
                                    targetPort:
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  x-kubernetes-preserve-unknown-fields: true
                            x-kubernetes-preserve-unknown-fields: true
                        x-kubernetes-preserve-unknown-fields: true
                        description: A whole Service to base the head Service on.
                      enableIngress:
                        type: boolean
                        description: Exposes the dashboard through an Ingress.
                      ingressOptions:
                        type: object
                        properties:
                          host:
                            type: string
                            description: Host name to match. Unset matches any.
                          path:
                            type: string
                            description: Path to match. Unset means /.
                          pathType:
                            type: string
                            enum:
                            - Exact
                            - Prefix
                            - ImplementationSpecific
                            description: How to match it.
                          tls:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: Certificates to serve.
                        description: Details of that Ingress.
                      template:
                        type: object
                        properties:
                          metadata:
                            type: object
                            properties:
                              name:
                                type: string
                              namespace:
                                type: string
                              labels:
                                type: object
                                additionalProperties:
                                  type: string
                              annotations:
                                type: object
                                additionalProperties:
                                  type: string
                            x-kubernetes-preserve-unknown-fields: true
                          spec:
                            type: object
                            properties:
                              containers:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    image:
                                      type: string
                                    imagePullPolicy:
                                      type: string
                                    command:
                                      type: array
                                      items:
                                        type: string
                                    args:
                                      type: array
                                      items:
                                        type: string
                                    env:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        x-kubernetes-preserve-unknown-fields: true
                                    resources:
                                      type: object
                                      properties:
                                        limits:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        requests:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                      x-kubernetes-preserve-unknown-fields: true
                                    ports:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          containerPort:
                                            type: integer
                                            format: int32
                                        required:
                                        - containerPort
                                        x-kubernetes-preserve-unknown-fields: true
                                    volumeMounts:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          mountPath:
                                            type: string
                                        required:
                                        - name
                                        - mountPath
                                        x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - name
                                  x-kubernetes-preserve-unknown-fields: true
                              initContainers:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    image:
                                      type: string
                                    imagePullPolicy:
                                      type: string
                                    command:
                                      type: array
                                      items:
                                        type: string
                                    args:
                                      type: array
                                      items:
                                        type: string
                                    env:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        x-kubernetes-preserve-unknown-fields: true
                                    resources:
                                      type: object
                                      properties:
                                        limits:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        requests:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                      x-kubernetes-preserve-unknown-fields: true
                                    ports:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          containerPort:
                                            type: integer
                                            format: int32
                                        required:
                                        - containerPort
                                        x-kubernetes-preserve-unknown-fields: true
                                    volumeMounts:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          mountPath:
                                            type: string
                                        required:
                                        - name
                                        - mountPath
                                        x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - name
                                  x-kubernetes-preserve-unknown-fields: true
                              volumes:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                  required:
                                  - name
                                  x-kubernetes-preserve-unknown-fields: true
                              nodeSelector:
                                type: object
                                additionalProperties:
                                  type: string
                              tolerations:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                    operator:
                                      type: string
                                    value:
                                      type: string
                                    effect:
                                      type: string
                                  x-kubernetes-preserve-unknown-fields: true
                              serviceAccountName:
                                type: string
                              restartPolicy:
                                type: string
                              imagePullSecrets:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                  x-kubernetes-preserve-unknown-fields: true
                              priorityClassName:
                                type: string
                            required:
                            - containers
                            x-kubernetes-preserve-unknown-fields: true
                        x-kubernetes-preserve-unknown-fields: true
                        description: The Pod. Its first container runs Ray.
                      rayStartParams:
                        type: object
                        additionalProperties:
                          type: string
                        default: {}
                        description: Flags of `ray start`, without the dashes.
                      resources:
                        type: object
                        additionalProperties:
                          type: string
                        description: Logical Ray resources. They do not change the Pod's own.
                      labels:
                        type: object
                        additionalProperties:
                          type: string
                        description: Ray node labels, also put on the Pod.
                    required:
                    - template
                    x-kubernetes-validations:
                    - rule: '!has(self.rayStartParams) || !(''labels'' in self.rayStartParams) || oldSelf.?rayStartParams[?''labels''].hasValue()'
                      message: rayStartParams cannot have labels; use the group's labels
                      optionalOldSelf: true
                    - rule: '!has(self.resources) || size(self.resources) == 0 || !has(self.rayStartParams) || !(''num-cpus'' in self.rayStartParams || ''num-gpus'' in self.rayStartParams || ''memory'' in self.rayStartParams || ''resources'' in self.rayStartParams) || oldSelf.?resources.hasValue() && [''num-cpus'', ''num-gpus'', ''memory'', ''resources''].exists(key, oldSelf.?rayStartParams[?key].hasValue())'
                      message: resources cannot be combined with num-cpus, num-gpus, memory or resources in rayStartParams
                      optionalOldSelf: true
                    description: The one head node.
                  workerGroupSpecs:
                    type: array
                    items:
                      type: object
                      properties:
                        groupName:
                          type: string
                          description: Unique within the cluster.
                        replicas:
                          type: integer
                          format: int32
                          default: 0
                          description: Replicas wanted, kept between minReplicas and maxReplicas.
                        minReplicas:
                          type: integer
                          format: int32
                          default: 0
                          description: Fewest replicas.
                        maxReplicas:
                          type: integer
                          format: int32
                          default: 2147483647
                          description: Most replicas.
                        numOfHosts:
                          type: integer
                          format: int32
                          default: 1
                          description: Pods in each replica. They come and go together.
                        scaleStrategy:
                          type: object
                          properties:
                            workersToDelete:
                              type: array
                              items:
                                type: string
                              description: Pods to remove. They are replaced unless replicas drops too.
                            scaleGate:
                              type: array
                              items:
                                type: object
                                properties:
                                  type:
                                    type: string
                                    description: What holds the group back.
                                required:
                                - type
                              x-kubernetes-list-type: map
                              x-kubernetes-list-map-keys:
                              - type
                              description: Written by a queueing system. Only stored.
                          description: Which workers go first.
                        idleTimeoutSeconds:
                          type: integer
                          format: int32
                          description: This group's idle time, for autoscaler v2.
                        priority:
                          type: integer
                          format: int32
                          default: 0
                          description: Preference when scaling up, for autoscaler v2.
                        suspend:
                          type: boolean
                          description: Removes this group's Pods.
                        labelRefs:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                                description: The Ray label. Unset means the node label's key.
                              valueFrom:
                                type: object
                                properties:
                                  nodeRef:
                                    type: object
                                    properties:
                                      fieldPath:
                                        type: string
                                        description: As in metadata.labels['KEY'].
                                    required:
                                    - fieldPath
                                    description: A label of the Pod's Kubernetes node.
                                required:
                                - nodeRef
                                description: Where its value comes from.
                            required:
                            - valueFrom
                          description: Labels of the Kubernetes node to give to the Ray node.
                        template:
                          type: object
                          properties:
                            metadata:
                              type: object
                              properties:
                                name:
                                  type: string
                                namespace:
                                  type: string
                                labels:
                                  type: object
                                  additionalProperties:
                                    type: string
                                annotations:
                                  type: object
                                  additionalProperties:
                                    type: string
                              x-kubernetes-preserve-unknown-fields: true
                            spec:
                              type: object
                              properties:
                                containers:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      image:
                                        type: string
                                      imagePullPolicy:
                                        type: string
                                      command:
                                        type: array
                                        items:
                                          type: string
                                      args:
                                        type: array
                                        items:
                                          type: string
                                      env:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                          - name
                                          x-kubernetes-preserve-unknown-fields: true
                                      resources:
                                        type: object
                                        properties:
                                          limits:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                          requests:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        x-kubernetes-preserve-unknown-fields: true
                                      ports:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            containerPort:
                                              type: integer
                                              format: int32
                                          required:
                                          - containerPort
                                          x-kubernetes-preserve-unknown-fields: true
                                      volumeMounts:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            mountPath:
                                              type: string
                                          required:
                                          - name
                                          - mountPath
                                          x-kubernetes-preserve-unknown-fields: true
                                    required:
                                    - name
                                    x-kubernetes-preserve-unknown-fields: true
                                initContainers:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      image:
                                        type: string
                                      imagePullPolicy:
                                        type: string
                                      command:
                                        type: array
                                        items:
                                          type: string
                                      args:
                                        type: array
                                        items:
                                          type: string
                                      env:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                          - name
                                          x-kubernetes-preserve-unknown-fields: true
                                      resources:
                                        type: object
                                        properties:
                                          limits:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                          requests:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        x-kubernetes-preserve-unknown-fields: true
                                      ports:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            containerPort:
                                              type: integer
                                              format: int32
                                          required:
                                          - containerPort
                                          x-kubernetes-preserve-unknown-fields: true
                                      volumeMounts:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            mountPath:
                                              type: string
                                          required:
                                          - name
                                          - mountPath
                                          x-kubernetes-preserve-unknown-fields: true
                                    required:
                                    - name
                                    x-kubernetes-preserve-unknown-fields: true
                                volumes:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                    required:
                                    - name
                                    x-kubernetes-preserve-unknown-fields: true
                                nodeSelector:
                                  type: object
                                  additionalProperties:
                                    type: string
                                tolerations:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      value:
                                        type: string
                                      effect:
                                        type: string
                                    x-kubernetes-preserve-unknown-fields: true
                                serviceAccountName:
                                  type: string
                                restartPolicy:
                                  type: string
                                imagePullSecrets:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                    x-kubernetes-preserve-unknown-fields: true
                                priorityClassName:
                                  type: string
                              required:
                              - containers
                              x-kubernetes-preserve-unknown-fields: true
                          x-kubernetes-preserve-unknown-fields: true
                          description: The Pod. Its first container runs Ray.
                        rayStartParams:
                          type: object
                          additionalProperties:
                            type: string
                          default: {}
                          description: Flags of `ray start`, without the dashes.
                        resources:
                          type: object
                          additionalProperties:
                            type: string
                          description: Logical Ray resources. They do not change the Pod's own.
                        labels:
                          type: object
                          additionalProperties:
                            type: string
                          description: Ray node labels, also put on the Pod.
                      required:
                      - groupName
                      - minReplicas
                      - maxReplicas
                      - template
                      x-kubernetes-validations:
                      - rule: '!has(self.rayStartParams) || !(''labels'' in self.rayStartParams) || oldSelf.?rayStartParams[?''labels''].hasValue()'
                        message: rayStartParams cannot have labels; use the group's labels
                        optionalOldSelf: true
                      - rule: '!has(self.resources) || size(self.resources) == 0 || !has(self.rayStartParams) || !(''num-cpus'' in self.rayStartParams || ''num-gpus'' in self.rayStartParams || ''memory'' in self.rayStartParams || ''resources'' in self.rayStartParams) || oldSelf.?resources.hasValue() && [''num-cpus'', ''num-gpus'', ''memory'', ''resources''].exists(key, oldSelf.?rayStartParams[?key].hasValue())'
                        message: resources cannot be combined with num-cpus, num-gpus, memory or resources in rayStartParams
                        optionalOldSelf: true
                      - rule: self.minReplicas >= 0 || oldSelf.?minReplicas.orValue(0) < 0
                        message: minReplicas cannot be negative
                        optionalOldSelf: true
                      - rule: self.minReplicas <= self.maxReplicas || oldSelf.?minReplicas.orValue(0) > oldSelf.?maxReplicas.orValue(0)
                        message: minReplicas cannot be more than maxReplicas
                        optionalOldSelf: true
                    default: []
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys:
                    - groupName
                    description: Groups of like workers.
                  suspend:
                    type: boolean
                    description: Removes all Pods and keeps the Services.
                  idleTerminationOptions:
                    type: object
                    properties:
                      timeoutSeconds:
                        type: integer
                        format: int32
                        minimum: 0
                        description: How long the cluster may be without a driver.
                      policy:
                        type: string
                        enum:
                        - Suspend
                        - Delete
                        description: What happens then. Unset means Suspend.
                    required:
                    - timeoutSeconds
                    description: Has Ray's autoscaler end a cluster that has no driver.
                  idleSuspend:
                    type: boolean
                    description: Set by that autoscaler. Acts as suspend does.
                  managedBy:
                    type: string
                    x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: the managedBy field is immutable
                    - rule: self in ['ray.io/kuberay-operator', 'kueue.x-k8s.io/multikueue']
                      message: the managedBy field value must be either 'ray.io/kuberay-operator' or 'kueue.x-k8s.io/multikueue'
                    description: The controller in charge. Any other than ray.io/kuberay-operator is left alone.
                  headServiceAnnotations:
                    type: object
                    additionalProperties:
                      type: string
                    description: Annotations of the head Service.
                  enableInTreeAutoscaling:
                    type: boolean
                    description: Runs Ray's autoscaler beside the head.
                  autoscalerOptions:
                    type: object
                    properties:
                      version:
                        type: string
                        enum:
                        - v1
                        - v2
                        description: Which autoscaler runs. Unset lets Ray choose.
                      idleTimeoutSeconds:
                        type: integer
                        format: int32
                        description: How long a worker may idle before it is removed. Ray's default is 60.
                      upscalingMode:
                        type: string
                        enum:
                        - Default
                        - Aggressive
                        - Conservative
                        description: Conservative limits how many workers start at once.
                      image:
                        type: string
                        description: Image of the sidecar, instead of the head's.
                      imagePullPolicy:
                        type: string
                        description: Pull policy of the sidecar.
                      resources:
                        type: object
                        properties:
                          limits:
                            type: object
                            additionalProperties:
                              x-kubernetes-int-or-string: true
                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                          requests:
                            type: object
                            additionalProperties:
                              x-kubernetes-int-or-string: true
                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        x-kubernetes-preserve-unknown-fields: true
                        description: Resources of the sidecar, instead of 500m and 512Mi.
                      securityContext:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        description: Security context of the sidecar.
                      command:
                        type: array
                        items:
                          type: string
                        description: Replaces the sidecar's command.
                      args:
                        type: array
                        items:
                          type: string
                        description: Replaces the sidecar's arguments.
                      env:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                        description: Added to the sidecar's environment.
                      envFrom:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        description: Added to the sidecar's environment.
                      volumeMounts:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            mountPath:
                              type: string
                          required:
                          - name
                          - mountPath
                          x-kubernetes-preserve-unknown-fields: true
                        description: Added to the sidecar's mounts.
                    description: Settings of the autoscaler.
                  authOptions:
                    type: object
                    properties:
                      mode:
                        type: string
                        enum:
                        - disabled
                        - token
                        description: With token, every request to Ray needs the cluster's token. Unset means token from Ray 2.61.
                      secretName:
                        type: string
                        description: An existing Secret with the key auth_token. Unset generates one.
                      enableK8sTokenAuth:
                        type: boolean
                        description: Has Kubernetes verify tokens instead.
                    x-kubernetes-validations:
                    - rule: '!has(self.enableK8sTokenAuth) || !self.enableK8sTokenAuth || !has(self.secretName) || self.secretName == '''''
                      message: enableK8sTokenAuth cannot be combined with secretName
                    description: Who may use the cluster.
                  upgradeStrategy:
                    type: object
                    properties:
                      type:
                        type: string
                        enum:
                        - Recreate
                        - None
                        description: Recreate replaces all Pods.
                    description: What an edit does to running Pods.
                  gcsFaultToleranceOptions:
                    type: object
                    properties:
                      backend:
                        type: string
                        enum:
                        - redis
                        - rocksdb
                        x-kubernetes-validations:
                        - rule: self == oldSelf
                          message: backend cannot be changed
                        description: Where the GCS keeps its state. Unset means redis.
                      redisAddress:
                        type: string
                        description: Host and port of Redis.
                      redisUsername:
                        type: object
                        properties:
                          value:
                            type: string
                            description: The text itself.
                          valueFrom:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            description: Where to read it.
                        description: User name for Redis.
                      redisPassword:
                        type: object
                        properties:
                          value:
                            type: string
                            description: The text itself.
                          valueFrom:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            description: Where to read it.
                        description: Password for Redis.
                      externalStorageNamespace:
                        type: string
                        description: Prefix of this cluster's keys. Unset means the cluster's UID.
                      storage:
                        type: object
                        properties:
                          claimName:
                            type: string
                            description: An existing PersistentVolumeClaim.
                          size:
                            x-kubernetes-int-or-string: true
                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                            description: Size of the claim to create. Unset means 1Gi.
                          storageClassName:
                            type: string
                            description: Its storage class.
                          accessModes:
                            type: array
                            items:
                              type: string
                            description: Its access modes. Unset means ReadWriteOnce.
                          subPath:
                            type: string
                            description: Folder inside the volume.
                          deletionPolicy:
                            type: string
                            enum:
                            - DeleteWithCluster
                            - Retain
                            description: Retain lets the claim outlive the cluster.
                        description: The volume of the rocksdb backend.
                      activePassiveHeadOptions:
                        type: object
                        properties:
                          enabled:
                            type: boolean
                            description: Asks for one.
                          leaseDurationSeconds:
                            type: integer
                            format: int32
                            minimum: 1
                            description: How long the active head's lease lasts. Unset means 15.
                          renewDeadlineSeconds:
                            type: integer
                            format: int32
                            minimum: 1
                            description: How long it tries to renew it. Unset means 10.
                          retryPeriodSeconds:
                            type: integer
                            format: int32
                            minimum: 1
                            description: Time between two tries. Unset means 2.
                        description: 'For a standby head. Only stored: none is made.'
                    description: Lets the cluster outlive its head.
                  networkPolicy:
                    type: object
                    properties:
                      mode:
                        type: string
                        enum:
                        - DenyAll
                        - DenyAllIngress
                        - DenyAllEgress
                        default: DenyAll
                        description: Which directions are closed.
                      head:
                        type: object
                        properties:
                          ingressRules:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: More traffic to let in.
                          egressRules:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: More traffic to let out.
                        description: Exceptions for the head.
                      worker:
                        type: object
                        properties:
                          ingressRules:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: More traffic to let in.
                          egressRules:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: More traffic to let out.
                        description: Exceptions for workers.
                      workerGroups:
                        type: array
                        items:
                          type: object
                          properties:
                            ingressRules:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              description: More traffic to let in.
                            egressRules:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              description: More traffic to let out.
                            groupName:
                              type: string
                              description: The group that these rules are for.
                          required:
                          - groupName
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys:
                        - groupName
                        description: Exceptions for single groups, instead of those for workers.
                    description: Isolates the cluster's Pods.
                  tlsOptions:
                    type: object
                    properties:
                      enabled:
                        type: boolean
                        description: Turns it on.
                    description: Mutual TLS between nodes.
                  historyServerOptions:
                    type: object
                    properties:
                      collectorOptions:
                        type: object
                        properties:
                          image:
                            type: string
                            description: Image of the sidecar.
                          imagePullPolicy:
                            type: string
                            description: Its pull policy.
                          resources:
                            type: object
                            properties:
                              limits:
                                type: object
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                              requests:
                                type: object
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                            x-kubernetes-preserve-unknown-fields: true
                            description: Its resources.
                          env:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                              required:
                              - name
                              x-kubernetes-preserve-unknown-fields: true
                            description: Its environment.
                        description: The sidecar that collects logs and events.
                    description: For KubeRay's history server. Ignored, since the recorder needs no sidecar.
                required:
                - headGroupSpec
                x-kubernetes-validations:
                - rule: '!has(self.gcsFaultToleranceOptions) || !has(self.headGroupSpec.rayStartParams) || !(''redis-password'' in self.headGroupSpec.rayStartParams) || self.headGroupSpec.rayStartParams[''redis-password''] == '''' || oldSelf.?gcsFaultToleranceOptions.hasValue() && oldSelf.?headGroupSpec.?rayStartParams[?''redis-password''].orValue('''') != '''''
                  message: redis-password in rayStartParams cannot be combined with gcsFaultToleranceOptions; use its redisPassword
                  optionalOldSelf: true
                description: The cluster to serve from.
              serveConfigV2:
                type: string
                description: Ray Serve's configuration, as YAML text.
              upgradeStrategy:
                type: object
                properties:
                  type:
                    type: string
                    description: NewCluster (the default), NewClusterWithIncrementalUpgrade or None.
                  clusterUpgradeOptions:
                    type: object
                    properties:
                      maxSurgePercent:
                        type: integer
                        format: int32
                        default: 100
                        description: Capacity added to the new cluster at a time.
                      stepSizePercent:
                        type: integer
                        format: int32
                        description: Traffic moved at a time.
                      intervalSeconds:
                        type: integer
                        format: int32
                        description: Time between two moves.
                      gatewayClassName:
                        type: string
                        description: The class of the Gateway to create, which splits the traffic.
                      gatewayRef:
                        type: object
                        properties:
                          name:
                            type: string
                            description: Its name.
                          namespace:
                            type: string
                            description: Its namespace. Unset means the service's.
                          sectionName:
                            type: string
                            description: The listener to attach to. Unset means all.
                          port:
                            type: integer
                            format: int32
                            minimum: 1
                            description: The port of the listeners to attach to.
                          hostnames:
                            type: array
                            items:
                              type: string
                            description: Up to 16 host names to match. Unset matches any.
                          pathPrefix:
                            type: string
                            description: The paths to match. Unset means /.
                        required:
                        - name
                        description: An existing Gateway instead. It is never changed.
                    required:
                    - stepSizePercent
                    - intervalSeconds
                    description: The steps of an incremental upgrade.
                description: What an edit of rayClusterConfig does.
              serveService:
                type: object
                properties:
                  metadata:
                    type: object
                    properties:
                      name:
                        type: string
                      namespace:
                        type: string
                      labels:
                        type: object
                        additionalProperties:
                          type: string
                      annotations:
                        type: object
                        additionalProperties:
                          type: string
                    x-kubernetes-preserve-unknown-fields: true
                  spec:
                    type: object
                    properties:
                      type:
                        type: string
                      ports:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            port:
                              type: integer
                              format: int32
                            targetPort:
                              x-kubernetes-int-or-string: true
                          required:
                          - port
                          x-kubernetes-preserve-unknown-fields: true
                    x-kubernetes-preserve-unknown-fields: true
                x-kubernetes-preserve-unknown-fields: true
                description: The base of the Service that takes requests.
              excludeHeadPodFromServeSvc:
                type: boolean
                description: Keeps requests off the head.
              rayClusterDeletionDelaySeconds:
                type: integer
                format: int32
                minimum: 0
                description: How long a replaced cluster stays. Unset means 60.
              suspend:
                type: boolean
                description: Deletes the clusters and Services, until it is unset.
              managedBy:
                type: string
                x-kubernetes-validations:
                - rule: self == oldSelf
                  message: the managedBy field is immutable
                - rule: self in ['ray.io/kuberay-operator', 'kueue.x-k8s.io/multikueue']
                  message: the managedBy field value must be either 'ray.io/kuberay-operator' or 'kueue.x-k8s.io/multikueue'
                description: The controller in charge. Any other than ray.io/kuberay-operator is left alone.
              serviceUnhealthySecondThreshold:
                type: integer
                format: int32
                description: Ignored.
              deploymentUnhealthySecondThreshold:
                type: integer
                format: int32
                description: Ignored.
            required:
            - rayClusterConfig
            description: What is wanted.
          status:
            type: object
            properties:
              serviceStatus:
                type: string
                description: Running while Ready is true.
              numServeEndpoints:
                type: integer
                format: int32
                description: Ready Pods that take requests.
              activeServiceStatus:
                type: object
                properties:
                  rayClusterName:
                    type: string
                    description: The cluster.
                  rayClusterStatus:
                    type: object
                    properties:
                      state:
                        type: string
                        description: ready once all Pods have been ready; suspended once they are gone.
                      reason:
                        type: string
                        description: Unused; see conditions.
                      conditions:
                        type: array
                        items:
                          type: object
                          properties:
                            type:
                              type: string
                              description: What the condition is about.
                            status:
                              type: string
                              enum:
                              - "True"
                              - "False"
                              - Unknown
                              description: Whether it holds.
                            reason:
                              type: string
                              description: Why, in one word.
                            message:
                              type: string
                              description: Why, for people.
                            lastTransitionTime:
                              type: string
                              format: date-time
                              description: When status last changed.
                            observedGeneration:
                              type: integer
                              format: int64
                              description: The generation that it is based on.
                          required:
                          - type
                          - status
                          - reason
                          - message
                          - lastTransitionTime
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys:
                        - type
                        description: What holds now, and why.
                      desiredWorkerReplicas:
                        type: integer
                        format: int32
                        description: Worker Pods wanted.
                      minWorkerReplicas:
                        type: integer
                        format: int32
                        description: Fewest worker Pods.
                      maxWorkerReplicas:
                        type: integer
                        format: int32
                        description: Most worker Pods.
                      availableWorkerReplicas:
                        type: integer
                        format: int32
                        description: Worker Pods that are running.
                      readyWorkerReplicas:
                        type: integer
                        format: int32
                        description: Worker Pods that are running and ready.
                      desiredCPU:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        description: CPU that all templates ask for.
                      desiredMemory:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        description: Memory that all templates ask for.
                      desiredGPU:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        description: GPUs that all templates ask for.
                      desiredTPU:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        description: TPU chips that all templates ask for.
                      endpoints:
                        type: object
                        additionalProperties:
                          type: string
                        description: Ports of the head Service, by name.
                      head:
                        type: object
                        properties:
                          podName:
                            type: string
                            description: Name of the head Pod.
                          podIP:
                            type: string
                            description: Its address.
                          serviceName:
                            type: string
                            description: Name of the head Service.
                          serviceIP:
                            type: string
                            description: Its address; the Pod's if it is headless.
                        description: Where the head is.
                      stateTransitionTimes:
                        type: object
                        additionalProperties:
                          type: string
                          format: date-time
                        description: When each state was last entered.
                      lastUpdateTime:
                        type: string
                        format: date-time
                        description: When this status was written.
                      observedGeneration:
                        type: integer
                        format: int64
                        description: The generation that it is based on.
                    description: A copy of its status.
                  applicationStatuses:
                    type: object
                    additionalProperties:
                      type: object
                      properties:
                        status:
                          type: string
                          description: Serve's view, such as DEPLOYING or RUNNING.
                        message:
                          type: string
                          description: What Serve has to say.
                        serveDeploymentStatuses:
                          type: object
                          additionalProperties:
                            type: object
                            properties:
                              status:
                                type: string
                                description: Serve's view, such as UPDATING or HEALTHY.
                              message:
                                type: string
                                description: What Serve has to say.
                          description: Its deployments, by name.
                    description: Serve's status and message for each application and deployment.
                  targetCapacity:
                    type: integer
                    format: int32
                    description: With incremental upgrades, the percentage of replicas that it runs.
                  trafficRoutedPercent:
                    type: integer
                    format: int32
                    description: With incremental upgrades, its share of the requests.
                  lastTrafficMigratedTime:
                    type: string
                    format: date-time
                    description: When that share last changed.
                description: The cluster that serves.
              pendingServiceStatus:
                type: object
                properties:
                  rayClusterName:
                    type: string
                    description: The cluster.
                  rayClusterStatus:
                    type: object
                    properties:
                      state:
                        type: string
                        description: ready once all Pods have been ready; suspended once they are gone.
                      reason:
                        type: string
                        description: Unused; see conditions.
                      conditions:
                        type: array
                        items:
                          type: object
                          properties:
                            type:
                              type: string
                              description: What the condition is about.
                            status:
                              type: string
                              enum:
                              - "True"
                              - "False"
                              - Unknown
                              description: Whether it holds.
                            reason:
                              type: string
                              description: Why, in one word.
                            message:
                              type: string
                              description: Why, for people.
                            lastTransitionTime:
                              type: string
                              format: date-time
                              description: When status last changed.
                            observedGeneration:
                              type: integer
                              format: int64
                              description: The generation that it is based on.
                          required:
                          - type
                          - status
                          - reason
                          - message
                          - lastTransitionTime
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys:
                        - type
                        description: What holds now, and why.
                      desiredWorkerReplicas:
                        type: integer
                        format: int32
                        description: Worker Pods wanted.
                      minWorkerReplicas:
                        type: integer
                        format: int32
                        description: Fewest worker Pods.
                      maxWorkerReplicas:
                        type: integer
                        format: int32
                        description: Most worker Pods.
                      availableWorkerReplicas:
                        type: integer
                        format: int32
                        description: Worker Pods that are running.
                      readyWorkerReplicas:
                        type: integer
                        format: int32
                        description: Worker Pods that are running and ready.
                      desiredCPU:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        description: CPU that all templates ask for.
                      desiredMemory:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        description: Memory that all templates ask for.
                      desiredGPU:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        description: GPUs that all templates ask for.
                      desiredTPU:
                        x-kubernetes-int-or-string: true
                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        description: TPU chips that all templates ask for.
                      endpoints:
                        type: object
                        additionalProperties:
                          type: string
                        description: Ports of the head Service, by name.
                      head:
                        type: object
                        properties:
                          podName:
                            type: string
                            description: Name of the head Pod.
                          podIP:
                            type: string
                            description: Its address.
                          serviceName:
                            type: string
                            description: Name of the head Service.
                          serviceIP:
                            type: string
                            description: Its address; the Pod's if it is headless.
                        description: Where the head is.
                      stateTransitionTimes:
                        type: object
                        additionalProperties:
                          type: string
                          format: date-time
                        description: When each state was last entered.
                      lastUpdateTime:
                        type: string
                        format: date-time
                        description: When this status was written.
                      observedGeneration:
                        type: integer
                        format: int64
                        description: The generation that it is based on.
                    description: A copy of its status.
                  applicationStatuses:
                    type: object
                    additionalProperties:
                      type: object
                      properties:
                        status:
                          type: string
                          description: Serve's view, such as DEPLOYING or RUNNING.
                        message:
                          type: string
                          description: What Serve has to say.
                        serveDeploymentStatuses:
                          type: object
                          additionalProperties:
                            type: object
                            properties:
                              status:
                                type: string
                                description: Serve's view, such as UPDATING or HEALTHY.
                              message:
                                type: string
                                description: What Serve has to say.
                          description: Its deployments, by name.
                    description: Serve's status and message for each application and deployment.
                  targetCapacity:
                    type: integer
                    format: int32
                    description: With incremental upgrades, the percentage of replicas that it runs.
                  trafficRoutedPercent:
                    type: integer
                    format: int32
                    description: With incremental upgrades, its share of the requests.
                  lastTrafficMigratedTime:
                    type: string
                    format: date-time
                    description: When that share last changed.
                description: The one that is to replace it, with the same fields.
              conditions:
                type: array
                items:
                  type: object
                  properties:
                    type:
                      type: string
                      description: What the condition is about.
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      description: Whether it holds.
                    reason:
                      type: string
                      description: Why, in one word.
                    message:
                      type: string
                      description: Why, for people.
                    lastTransitionTime:
                      type: string
                      format: date-time
                      description: When status last changed.
                    observedGeneration:
                      type: integer
                      format: int64
                      description: The generation that it is based on.
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
                description: What holds now, and why.
              lastUpdateTime:
                type: string
                format: date-time
                description: When this status last changed.
              observedGeneration:
                type: integer
                format: int64
                description: The generation that this status is based on.
            default:
              observedGeneration: -1
            description: What the operator last saw.
        description: Ray Serve applications behind a stable Service, on a cluster that can be replaced while it serves.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: raycronjobs.ray.io
spec:
  group: ray.io
  scope: Namespaced
  names:
    kind: RayCronJob
    listKind: RayCronJobList
    singular: raycronjob
    plural: raycronjobs
    categories:
    - all
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: schedule
      type: string
      jsonPath: .spec.schedule
    - name: timezone
      type: string
      jsonPath: .spec.timeZone
    - name: last schedule
      type: date
      jsonPath: .status.lastScheduleTime
    - name: age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: suspend
      type: boolean
      jsonPath: .spec.suspend
    schema:
      openAPIV3Schema:
        type: object
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            type: object
            properties:
              schedule:
                type: string
                description: Five cron fields, or a descriptor such as @daily.
              timeZone:
                type: string
                description: The zone of the schedule, such as Europe/Oslo. Unset means the operator's.
              suspend:
                type: boolean
                description: Creates no more jobs, until it is unset.
              jobTemplate:
                type: object
                properties:
                  entrypoint:
                    type: string
                    description: The shell command to run in Ray, exactly as written.
                  runtimeEnvYAML:
                    type: string
                    description: Ray's runtime environment, as YAML text.
                  metadata:
                    x-kubernetes-preserve-unknown-fields: true
                    description: Beside spec, the labels and annotations of each RayJob.
                  jobId:
                    type: string
                    description: Ray's submission id. Unset generates one.
                  entrypointNumCpus:
                    type: number
                    description: CPUs reserved for the driver.
                  entrypointNumGpus:
                    type: number
                    description: GPUs reserved for the driver.
                  entrypointResources:
                    type: string
                    description: Other resources reserved for the driver, as JSON text.
                  rayClusterSpec:
                    type: object
                    properties:
                      rayVersion:
                        type: string
                        description: The version of Ray, unless the image is Ray's own and says so. Also what `helio run` installs.
                      headGroupSpec:
                        type: object
                        properties:
                          serviceType:
                            type: string
                            description: Type of the head Service. Unset gives a headless one.
                          headService:
                            type: object
                            properties:
                              metadata:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  namespace:
                                    type: string
                                  labels:
                                    type: object
                                    additionalProperties:
                                      type: string
                                  annotations:
                                    type: object
                                    additionalProperties:
                                      type: string
                                x-kubernetes-preserve-unknown-fields: true
                              spec:
                                type: object
                                properties:
                                  type:
                                    type: string
                                  ports:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        port:
                                          type: integer
                                          format: int32
                                        targetPort:
                                          x-kubernetes-int-or-string: true
                                      required:
                                      - port
                                      x-kubernetes-preserve-unknown-fields: true
                                x-kubernetes-preserve-unknown-fields: true
                            x-kubernetes-preserve-unknown-fields: true
                            description: A whole Service to base the head Service on.
                          enableIngress:
                            type: boolean
                            description: Exposes the dashboard through an Ingress.
                          ingressOptions:
                            type: object
                            properties:
                              host:
                                type: string
                                description: Host name to match. Unset matches any.
                              path:
                                type: string
                                description: Path to match. Unset means /.
                              pathType:
                                type: string
                                enum:
                                - Exact
                                - Prefix
                                - ImplementationSpecific
                                description: How to match it.
                              tls:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                description: Certificates to serve.
                            description: Details of that Ingress.
                          template:
                            type: object
                            properties:
                              metadata:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  namespace:
                                    type: string
                                  labels:
                                    type: object
                                    additionalProperties:
                                      type: string
                                  annotations:
                                    type: object
                                    additionalProperties:
                                      type: string
                                x-kubernetes-preserve-unknown-fields: true
                              spec:
                                type: object
                                properties:
                                  containers:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        image:
                                          type: string
                                        imagePullPolicy:
                                          type: string
                                        command:
                                          type: array
                                          items:
                                            type: string
                                        args:
                                          type: array
                                          items:
                                            type: string
                                        env:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                            required:
                                            - name
                                            x-kubernetes-preserve-unknown-fields: true
                                        resources:
                                          type: object
                                          properties:
                                            limits:
                                              type: object
                                              additionalProperties:
                                                x-kubernetes-int-or-string: true
                                                pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                            requests:
                                              type: object
                                              additionalProperties:
                                                x-kubernetes-int-or-string: true
                                                pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                          x-kubernetes-preserve-unknown-fields: true
                                        ports:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              containerPort:
                                                type: integer
                                                format: int32
                                            required:
                                            - containerPort
                                            x-kubernetes-preserve-unknown-fields: true
                                        volumeMounts:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              mountPath:
                                                type: string
                                            required:
                                            - name
                                            - mountPath
                                            x-kubernetes-preserve-unknown-fields: true
                                      required:
                                      - name
                                      x-kubernetes-preserve-unknown-fields: true
                                  initContainers:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        image:
                                          type: string
                                        imagePullPolicy:
                                          type: string
                                        command:
                                          type: array
                                          items:
                                            type: string
                                        args:
                                          type: array
                                          items:
                                            type: string
                                        env:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                            required:
                                            - name
                                            x-kubernetes-preserve-unknown-fields: true
                                        resources:
                                          type: object
                                          properties:
                                            limits:
                                              type: object
                                              additionalProperties:
                                                x-kubernetes-int-or-string: true
                                                pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                            requests:
                                              type: object
                                              additionalProperties:
                                                x-kubernetes-int-or-string: true
                                                pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                          x-kubernetes-preserve-unknown-fields: true
                                        ports:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              containerPort:
                                                type: integer
                                                format: int32
                                            required:
                                            - containerPort
                                            x-kubernetes-preserve-unknown-fields: true
                                        volumeMounts:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              mountPath:
                                                type: string
                                            required:
                                            - name
                                            - mountPath
                                            x-kubernetes-preserve-unknown-fields: true
                                      required:
                                      - name
                                      x-kubernetes-preserve-unknown-fields: true
                                  volumes:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                      required:
                                      - name
                                      x-kubernetes-preserve-unknown-fields: true
                                  nodeSelector:
                                    type: object
                                    additionalProperties:
                                      type: string
                                  tolerations:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                        operator:
                                          type: string
                                        value:
                                          type: string
                                        effect:
                                          type: string
                                      x-kubernetes-preserve-unknown-fields: true
                                  serviceAccountName:
                                    type: string
                                  restartPolicy:
                                    type: string
                                  imagePullSecrets:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                      x-kubernetes-preserve-unknown-fields: true
                                  priorityClassName:
                                    type: string
                                required:
                                - containers
                                x-kubernetes-preserve-unknown-fields: true
                            x-kubernetes-preserve-unknown-fields: true
                            description: The Pod. Its first container runs Ray.
                          rayStartParams:
                            type: object
                            additionalProperties:
                              type: string
                            default: {}
                            description: Flags of `ray start`, without the dashes.
                          resources:
                            type: object
                            additionalProperties:
                              type: string
                            description: Logical Ray resources. They do not change the Pod's own.
                          labels:
                            type: object
                            additionalProperties:
                              type: string
                            description: Ray node labels, also put on the Pod.
                        required:
                        - template
                        x-kubernetes-validations:
                        - rule: '!has(self.rayStartParams) || !(''labels'' in self.rayStartParams) || oldSelf.?rayStartParams[?''labels''].hasValue()'
                          message: rayStartParams cannot have labels; use the group's labels
                          optionalOldSelf: true
                        - rule: '!has(self.resources) || size(self.resources) == 0 || !has(self.rayStartParams) || !(''num-cpus'' in self.rayStartParams || ''num-gpus'' in self.rayStartParams || ''memory'' in self.rayStartParams || ''resources'' in self.rayStartParams) || oldSelf.?resources.hasValue() && [''num-cpus'', ''num-gpus'', ''memory'', ''resources''].exists(key, oldSelf.?rayStartParams[?key].hasValue())'
                          message: resources cannot be combined with num-cpus, num-gpus, memory or resources in rayStartParams
                          optionalOldSelf: true
                        description: The one head node.
                      workerGroupSpecs:
                        type: array
                        items:
                          type: object
                          properties:
                            groupName:
                              type: string
                              description: Unique within the cluster.
                            replicas:
                              type: integer
                              format: int32
                              default: 0
                              description: Replicas wanted, kept between minReplicas and maxReplicas.
                            minReplicas:
                              type: integer
                              format: int32
                              default: 0
                              description: Fewest replicas.
                            maxReplicas:
                              type: integer
                              format: int32
                              default: 2147483647
                              description: Most replicas.
                            numOfHosts:
                              type: integer
                              format: int32
                              default: 1
                              description: Pods in each replica. They come and go together.
                            scaleStrategy:
                              type: object
                              properties:
                                workersToDelete:
                                  type: array
                                  items:
                                    type: string
                                  description: Pods to remove. They are replaced unless replicas drops too.
                                scaleGate:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      type:
                                        type: string
                                        description: What holds the group back.
                                    required:
                                    - type
                                  x-kubernetes-list-type: map
                                  x-kubernetes-list-map-keys:
                                  - type
                                  description: Written by a queueing system. Only stored.
                              description: Which workers go first.
                            idleTimeoutSeconds:
                              type: integer
                              format: int32
                              description: This group's idle time, for autoscaler v2.
                            priority:
                              type: integer
                              format: int32
                              default: 0
                              description: Preference when scaling up, for autoscaler v2.
                            suspend:
                              type: boolean
                              description: Removes this group's Pods.
                            labelRefs:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                    description: The Ray label. Unset means the node label's key.
                                  valueFrom:
                                    type: object
                                    properties:
                                      nodeRef:
                                        type: object
                                        properties:
                                          fieldPath:
                                            type: string
                                            description: As in metadata.labels['KEY'].
                                        required:
                                        - fieldPath
                                        description: A label of the Pod's Kubernetes node.
                                    required:
                                    - nodeRef
                                    description: Where its value comes from.
                                required:
                                - valueFrom
                              description: Labels of the Kubernetes node to give to the Ray node.
                            template:
                              type: object
                              properties:
                                metadata:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    namespace:
                                      type: string
                                    labels:
                                      type: object
                                      additionalProperties:
                                        type: string
                                    annotations:
                                      type: object
                                      additionalProperties:
                                        type: string
                                  x-kubernetes-preserve-unknown-fields: true
                                spec:
                                  type: object
                                  properties:
                                    containers:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          image:
                                            type: string
                                          imagePullPolicy:
                                            type: string
                                          command:
                                            type: array
                                            items:
                                              type: string
                                          args:
                                            type: array
                                            items:
                                              type: string
                                          env:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                name:
                                                  type: string
                                                value:
                                                  type: string
                                              required:
                                              - name
                                              x-kubernetes-preserve-unknown-fields: true
                                          resources:
                                            type: object
                                            properties:
                                              limits:
                                                type: object
                                                additionalProperties:
                                                  x-kubernetes-int-or-string: true
                                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                              requests:
                                                type: object
                                                additionalProperties:
                                                  x-kubernetes-int-or-string: true
                                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                            x-kubernetes-preserve-unknown-fields: true
                                          ports:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                name:
                                                  type: string
                                                containerPort:
                                                  type: integer
                                                  format: int32
                                              required:
                                              - containerPort
                                              x-kubernetes-preserve-unknown-fields: true
                                          volumeMounts:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                name:
                                                  type: string
                                                mountPath:
                                                  type: string
                                              required:
                                              - name
                                              - mountPath
                                              x-kubernetes-preserve-unknown-fields: true
                                        required:
                                        - name
                                        x-kubernetes-preserve-unknown-fields: true
                                    initContainers:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          image:
                                            type: string
                                          imagePullPolicy:
                                            type: string
                                          command:
                                            type: array
                                            items:
                                              type: string
                                          args:
                                            type: array
                                            items:
                                              type: string
                                          env:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                name:
                                                  type: string
                                                value:
                                                  type: string
                                              required:
                                              - name
                                              x-kubernetes-preserve-unknown-fields: true
                                          resources:
                                            type: object
                                            properties:
                                              limits:
                                                type: object
                                                additionalProperties:
                                                  x-kubernetes-int-or-string: true
                                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                              requests:
                                                type: object
                                                additionalProperties:
                                                  x-kubernetes-int-or-string: true
                                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                            x-kubernetes-preserve-unknown-fields: true
                                          ports:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                name:
                                                  type: string
                                                containerPort:
                                                  type: integer
                                                  format: int32
                                              required:
                                              - containerPort
                                              x-kubernetes-preserve-unknown-fields: true
                                          volumeMounts:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                name:
                                                  type: string
                                                mountPath:
                                                  type: string
                                              required:
                                              - name
                                              - mountPath
                                              x-kubernetes-preserve-unknown-fields: true
                                        required:
                                        - name
                                        x-kubernetes-preserve-unknown-fields: true
                                    volumes:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                        required:
                                        - name
                                        x-kubernetes-preserve-unknown-fields: true
                                    nodeSelector:
                                      type: object
                                      additionalProperties:
                                        type: string
                                    tolerations:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          value:
                                            type: string
                                          effect:
                                            type: string
                                        x-kubernetes-preserve-unknown-fields: true
                                    serviceAccountName:
                                      type: string
                                    restartPolicy:
                                      type: string
                                    imagePullSecrets:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                        x-kubernetes-preserve-unknown-fields: true
                                    priorityClassName:
                                      type: string
                                  required:
                                  - containers
                                  x-kubernetes-preserve-unknown-fields: true
                              x-kubernetes-preserve-unknown-fields: true
                              description: The Pod. Its first container runs Ray.
                            rayStartParams:
                              type: object
                              additionalProperties:
                                type: string
                              default: {}
                              description: Flags of `ray start`, without the dashes.
                            resources:
                              type: object
                              additionalProperties:
                                type: string
                              description: Logical Ray resources. They do not change the Pod's own.
                            labels:
                              type: object
                              additionalProperties:
                                type: string
                              description: Ray node labels, also put on the Pod.
                          required:
                          - groupName
                          - minReplicas
                          - maxReplicas
                          - template
                          x-kubernetes-validations:
                          - rule: '!has(self.rayStartParams) || !(''labels'' in self.rayStartParams) || oldSelf.?rayStartParams[?''labels''].hasValue()'
                            message: rayStartParams cannot have labels; use the group's labels
                            optionalOldSelf: true
                          - rule: '!has(self.resources) || size(self.resources) == 0 || !has(self.rayStartParams) || !(''num-cpus'' in self.rayStartParams || ''num-gpus'' in self.rayStartParams || ''memory'' in self.rayStartParams || ''resources'' in self.rayStartParams) || oldSelf.?resources.hasValue() && [''num-cpus'', ''num-gpus'', ''memory'', ''resources''].exists(key, oldSelf.?rayStartParams[?key].hasValue())'
                            message: resources cannot be combined with num-cpus, num-gpus, memory or resources in rayStartParams
                            optionalOldSelf: true
                          - rule: self.minReplicas >= 0 || oldSelf.?minReplicas.orValue(0) < 0
                            message: minReplicas cannot be negative
                            optionalOldSelf: true
                          - rule: self.minReplicas <= self.maxReplicas || oldSelf.?minReplicas.orValue(0) > oldSelf.?maxReplicas.orValue(0)
                            message: minReplicas cannot be more than maxReplicas
                            optionalOldSelf: true
                        default: []
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys:
                        - groupName
                        description: Groups of like workers.
                      suspend:
                        type: boolean
                        description: Removes all Pods and keeps the Services.
                      idleTerminationOptions:
                        type: object
                        properties:
                          timeoutSeconds:
                            type: integer
                            format: int32
                            minimum: 0
                            description: How long the cluster may be without a driver.
                          policy:
                            type: string
                            enum:
                            - Suspend
                            - Delete
                            description: What happens then. Unset means Suspend.
                        required:
                        - timeoutSeconds
                        description: Has Ray's autoscaler end a cluster that has no driver.
                      idleSuspend:
                        type: boolean
                        description: Set by that autoscaler. Acts as suspend does.
                      managedBy:
                        type: string
                        x-kubernetes-validations:
                        - rule: self == oldSelf
                          message: the managedBy field is immutable
                        - rule: self in ['ray.io/kuberay-operator', 'kueue.x-k8s.io/multikueue']
                          message: the managedBy field value must be either 'ray.io/kuberay-operator' or 'kueue.x-k8s.io/multikueue'
                        description: The controller in charge. Any other than ray.io/kuberay-operator is left alone.
                      headServiceAnnotations:
                        type: object
                        additionalProperties:
                          type: string
                        description: Annotations of the head Service.
                      enableInTreeAutoscaling:
                        type: boolean
                        description: Runs Ray's autoscaler beside the head.
                      autoscalerOptions:
                        type: object
                        properties:
                          version:
                            type: string
                            enum:
                            - v1
                            - v2
                            description: Which autoscaler runs. Unset lets Ray choose.
                          idleTimeoutSeconds:
                            type: integer
                            format: int32
                            description: How long a worker may idle before it is removed. Ray's default is 60.
                          upscalingMode:
                            type: string
                            enum:
                            - Default
                            - Aggressive
                            - Conservative
                            description: Conservative limits how many workers start at once.
                          image:
                            type: string
                            description: Image of the sidecar, instead of the head's.
                          imagePullPolicy:
                            type: string
                            description: Pull policy of the sidecar.
                          resources:
                            type: object
                            properties:
                              limits:
                                type: object
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                              requests:
                                type: object
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                            x-kubernetes-preserve-unknown-fields: true
                            description: Resources of the sidecar, instead of 500m and 512Mi.
                          securityContext:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            description: Security context of the sidecar.
                          command:
                            type: array
                            items:
                              type: string
                            description: Replaces the sidecar's command.
                          args:
                            type: array
                            items:
                              type: string
                            description: Replaces the sidecar's arguments.
                          env:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                              required:
                              - name
                              x-kubernetes-preserve-unknown-fields: true
                            description: Added to the sidecar's environment.
                          envFrom:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: Added to the sidecar's environment.
                          volumeMounts:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                                mountPath:
                                  type: string
                              required:
                              - name
                              - mountPath
                              x-kubernetes-preserve-unknown-fields: true
                            description: Added to the sidecar's mounts.
                        description: Settings of the autoscaler.
                      authOptions:
                        type: object
                        properties:
                          mode:
                            type: string
                            enum:
                            - disabled
                            - token
                            description: With token, every request to Ray needs the cluster's token. Unset means token from Ray 2.61.
                          secretName:
                            type: string
                            description: An existing Secret with the key auth_token. Unset generates one.
                          enableK8sTokenAuth:
                            type: boolean
                            description: Has Kubernetes verify tokens instead.
                        x-kubernetes-validations:
                        - rule: '!has(self.enableK8sTokenAuth) || !self.enableK8sTokenAuth || !has(self.secretName) || self.secretName == '''''
                          message: enableK8sTokenAuth cannot be combined with secretName
                        description: Who may use the cluster.
                      upgradeStrategy:
                        type: object
                        properties:
                          type:
                            type: string
                            enum:
                            - Recreate
                            - None
                            description: Recreate replaces all Pods.
                        description: What an edit does to running Pods.
                      gcsFaultToleranceOptions:
                        type: object
                        properties:
                          backend:
                            type: string
                            enum:
                            - redis
                            - rocksdb
                            x-kubernetes-validations:
                            - rule: self == oldSelf
                              message: backend cannot be changed
                            description: Where the GCS keeps its state. Unset means redis.
                          redisAddress:
                            type: string
                            description: Host and port of Redis.
                          redisUsername:
                            type: object
                            properties:
                              value:
                                type: string
                                description: The text itself.
                              valueFrom:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                description: Where to read it.
                            description: User name for Redis.
                          redisPassword:
                            type: object
                            properties:
                              value:
                                type: string
                                description: The text itself.
                              valueFrom:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                description: Where to read it.
                            description: Password for Redis.
                          externalStorageNamespace:
                            type: string
                            description: Prefix of this cluster's keys. Unset means the cluster's UID.
                          storage:
                            type: object
                            properties:
                              claimName:
                                type: string
                                description: An existing PersistentVolumeClaim.
                              size:
                                x-kubernetes-int-or-string: true
                                pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                description: Size of the claim to create. Unset means 1Gi.
                              storageClassName:
                                type: string
                                description: Its storage class.
                              accessModes:
                                type: array
                                items:
                                  type: string
                                description: Its access modes. Unset means ReadWriteOnce.
                              subPath:
                                type: string
                                description: Folder inside the volume.
                              deletionPolicy:
                                type: string
                                enum:
                                - DeleteWithCluster
                                - Retain
                                description: Retain lets the claim outlive the cluster.
                            description: The volume of the rocksdb backend.
                          activePassiveHeadOptions:
                            type: object
                            properties:
                              enabled:
                                type: boolean
                                description: Asks for one.
                              leaseDurationSeconds:
                                type: integer
                                format: int32
                                minimum: 1
                                description: How long the active head's lease lasts. Unset means 15.
                              renewDeadlineSeconds:
                                type: integer
                                format: int32
                                minimum: 1
                                description: How long it tries to renew it. Unset means 10.
                              retryPeriodSeconds:
                                type: integer
                                format: int32
                                minimum: 1
                                description: Time between two tries. Unset means 2.
                            description: 'For a standby head. Only stored: none is made.'
                        description: Lets the cluster outlive its head.
                      networkPolicy:
                        type: object
                        properties:
                          mode:
                            type: string
                            enum:
                            - DenyAll
                            - DenyAllIngress
                            - DenyAllEgress
                            default: DenyAll
                            description: Which directions are closed.
                          head:
                            type: object
                            properties:
                              ingressRules:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                description: More traffic to let in.
                              egressRules:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                description: More traffic to let out.
                            description: Exceptions for the head.
                          worker:
                            type: object
                            properties:
                              ingressRules:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                description: More traffic to let in.
                              egressRules:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                description: More traffic to let out.
                            description: Exceptions for workers.
                          workerGroups:
                            type: array
                            items:
                              type: object
                              properties:
                                ingressRules:
                                  type: array
                                  items:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  description: More traffic to let in.
                                egressRules:
                                  type: array
                                  items:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  description: More traffic to let out.
                                groupName:
                                  type: string
                                  description: The group that these rules are for.
                              required:
                              - groupName
                            x-kubernetes-list-type: map
                            x-kubernetes-list-map-keys:
                            - groupName
                            description: Exceptions for single groups, instead of those for workers.
                        description: Isolates the cluster's Pods.
                      tlsOptions:
                        type: object
                        properties:
                          enabled:
                            type: boolean
                            description: Turns it on.
                        description: Mutual TLS between nodes.
                      historyServerOptions:
                        type: object
                        properties:
                          collectorOptions:
                            type: object
                            properties:
                              image:
                                type: string
                                description: Image of the sidecar.
                              imagePullPolicy:
                                type: string
                                description: Its pull policy.
                              resources:
                                type: object
                                properties:
                                  limits:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                  requests:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                x-kubernetes-preserve-unknown-fields: true
                                description: Its resources.
                              env:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                                  required:
                                  - name
                                  x-kubernetes-preserve-unknown-fields: true
                                description: Its environment.
                            description: The sidecar that collects logs and events.
                        description: For KubeRay's history server. Ignored, since the recorder needs no sidecar.
                    required:
                    - headGroupSpec
                    x-kubernetes-validations:
                    - rule: '!has(self.gcsFaultToleranceOptions) || !has(self.headGroupSpec.rayStartParams) || !(''redis-password'' in self.headGroupSpec.rayStartParams) || self.headGroupSpec.rayStartParams[''redis-password''] == '''' || oldSelf.?gcsFaultToleranceOptions.hasValue() && oldSelf.?headGroupSpec.?rayStartParams[?''redis-password''].orValue('''') != '''''
                      message: redis-password in rayStartParams cannot be combined with gcsFaultToleranceOptions; use its redisPassword
                      optionalOldSelf: true
                    description: The cluster to create for this job.
                  clusterSelector:
                    type: object
                    additionalProperties:
                      type: string
                    description: An existing cluster instead, named by the key ray.io/cluster.
                  submissionMode:
                    type: string
                    default: K8sJobMode
                    description: 'Who submits: a Kubernetes Job (K8sJobMode), the operator (HTTPMode), you (InteractiveMode), or a container of the head (SidecarMode).'
                  submitterPodTemplate:
                    type: object
                    properties:
                      metadata:
                        type: object
                        properties:
                          name:
                            type: string
                          namespace:
                            type: string
                          labels:
                            type: object
                            additionalProperties:
                              type: string
                          annotations:
                            type: object
                            additionalProperties:
                              type: string
                        x-kubernetes-preserve-unknown-fields: true
                      spec:
                        type: object
                        properties:
                          containers:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                                image:
                                  type: string
                                imagePullPolicy:
                                  type: string
                                command:
                                  type: array
                                  items:
                                    type: string
                                args:
                                  type: array
                                  items:
                                    type: string
                                env:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                    required:
                                    - name
                                    x-kubernetes-preserve-unknown-fields: true
                                resources:
                                  type: object
                                  properties:
                                    limits:
                                      type: object
                                      additionalProperties:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                    requests:
                                      type: object
                                      additionalProperties:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                  x-kubernetes-preserve-unknown-fields: true
                                ports:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      containerPort:
                                        type: integer
                                        format: int32
                                    required:
                                    - containerPort
                                    x-kubernetes-preserve-unknown-fields: true
                                volumeMounts:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      mountPath:
                                        type: string
                                    required:
                                    - name
                                    - mountPath
                                    x-kubernetes-preserve-unknown-fields: true
                              required:
                              - name
                              x-kubernetes-preserve-unknown-fields: true
                          initContainers:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                                image:
                                  type: string
                                imagePullPolicy:
                                  type: string
                                command:
                                  type: array
                                  items:
                                    type: string
                                args:
                                  type: array
                                  items:
                                    type: string
                                env:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                    required:
                                    - name
                                    x-kubernetes-preserve-unknown-fields: true
                                resources:
                                  type: object
                                  properties:
                                    limits:
                                      type: object
                                      additionalProperties:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                    requests:
                                      type: object
                                      additionalProperties:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                  x-kubernetes-preserve-unknown-fields: true
                                ports:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      containerPort:
                                        type: integer
                                        format: int32
                                    required:
                                    - containerPort
                                    x-kubernetes-preserve-unknown-fields: true
                                volumeMounts:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      mountPath:
                                        type: string
                                    required:
                                    - name
                                    - mountPath
                                    x-kubernetes-preserve-unknown-fields: true
                              required:
                              - name
                              x-kubernetes-preserve-unknown-fields: true
                          volumes:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                              required:
                              - name
                              x-kubernetes-preserve-unknown-fields: true
                          nodeSelector:
                            type: object
                            additionalProperties:
                              type: string
                          tolerations:
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                operator:
                                  type: string
                                value:
                                  type: string
                                effect:
                                  type: string
                              x-kubernetes-preserve-unknown-fields: true
                          serviceAccountName:
                            type: string
                          restartPolicy:
                            type: string
                          imagePullSecrets:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                              x-kubernetes-preserve-unknown-fields: true
                          priorityClassName:
                            type: string
                        required:
                        - containers
                        x-kubernetes-preserve-unknown-fields: true
                    x-kubernetes-preserve-unknown-fields: true
                    description: The Pod of the submitting Job.
                  submitterConfig:
                    type: object
                    properties:
                      backoffLimit:
                        type: integer
                        format: int32
                        description: Its retries. Unset means 2.
                    description: Settings of the submitting Job.
                  backoffLimit:
                    type: integer
                    format: int32
                    default: 0
                    description: Retries of the whole job, each on a new cluster.
                  activeDeadlineSeconds:
                    type: integer
                    format: int32
                    description: Time allowed for an attempt to finish.
                  preRunningDeadlineSeconds:
                    type: integer
                    format: int32
                    minimum: 1
                    description: Time allowed for an attempt to start running.
                  shutdownAfterJobFinishes:
                    type: boolean
                    description: Deletes the cluster when the job has ended.
                  ttlSecondsAfterFinished:
                    type: integer
                    format: int32
                    default: 0
                    description: How long to wait before that.
                  deletionStrategy:
                    type: object
                    properties:
                      deletionRules:
                        type: array
                        items:
                          type: object
                          properties:
                            policy:
                              type: string
                              enum:
                              - DeleteCluster
                              - DeleteWorkers
                              - DeleteSelf
                              - DeleteNone
                              description: What to delete.
                            condition:
                              type: object
                              properties:
                                jobStatus:
                                  type: string
                                  enum:
                                  - SUCCEEDED
                                  - FAILED
                                  description: Ray's verdict to match.
                                jobDeploymentStatus:
                                  type: string
                                  enum:
                                  - Failed
                                  description: The operator's verdict to match.
                                ttlSeconds:
                                  type: integer
                                  format: int32
                                  default: 0
                                  minimum: 0
                                  description: How long to wait first.
                              x-kubernetes-validations:
                              - rule: has(self.jobStatus) != has(self.jobDeploymentStatus)
                                message: give exactly one of jobStatus and jobDeploymentStatus
                              description: When.
                          required:
                          - policy
                          - condition
                        minItems: 1
                        description: Each rule applies once its condition holds.
                      onSuccess:
                        type: object
                        properties:
                          policy:
                            type: string
                            enum:
                            - DeleteCluster
                            - DeleteWorkers
                            - DeleteSelf
                            - DeleteNone
                            description: What to delete.
                        description: 'Deprecated: use deletionRules.'
                      onFailure:
                        type: object
                        properties:
                          policy:
                            type: string
                            enum:
                            - DeleteCluster
                            - DeleteWorkers
                            - DeleteSelf
                            - DeleteNone
                            description: What to delete.
                        description: 'Deprecated: use deletionRules.'
                    x-kubernetes-validations:
                    - rule: 'has(self.deletionRules) ? !has(self.onSuccess) && !has(self.onFailure) : has(self.onSuccess) && has(self.onFailure)'
                      message: give either deletionRules, or both onSuccess and onFailure
                    description: Finer rules for what is deleted, and when.
                  suspend:
                    type: boolean
                    description: Holds the job without a cluster.
                  managedBy:
                    type: string
                    x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: the managedBy field is immutable
                    - rule: self in ['ray.io/kuberay-operator', 'kueue.x-k8s.io/multikueue']
                      message: the managedBy field value must be either 'ray.io/kuberay-operator' or 'kueue.x-k8s.io/multikueue'
                    description: The controller in charge. Any other than ray.io/kuberay-operator is left alone.
                  spec:
                    type: object
                    properties:
                      entrypoint:
                        type: string
                        description: The shell command to run in Ray, exactly as written.
                      runtimeEnvYAML:
                        type: string
                        description: Ray's runtime environment, as YAML text.
                      metadata:
                        type: object
                        additionalProperties:
                          type: string
                        description: Stored with the job in Ray.
                      jobId:
                        type: string
                        description: Ray's submission id. Unset generates one.
                      entrypointNumCpus:
                        type: number
                        description: CPUs reserved for the driver.
                      entrypointNumGpus:
                        type: number
                        description: GPUs reserved for the driver.
                      entrypointResources:
                        type: string
                        description: Other resources reserved for the driver, as JSON text.
                      rayClusterSpec:
                        type: object
                        properties:
                          rayVersion:
                            type: string
                            description: The version of Ray, unless the image is Ray's own and says so. Also what `helio run` installs.
                          headGroupSpec:
                            type: object
                            properties:
                              serviceType:
                                type: string
                                description: Type of the head Service. Unset gives a headless one.
                              headService:
                                type: object
                                properties:
                                  metadata:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      namespace:
                                        type: string
                                      labels:
                                        type: object
                                        additionalProperties:
                                          type: string
                                      annotations:
                                        type: object
                                        additionalProperties:
                                          type: string
                                    x-kubernetes-preserve-unknown-fields: true
                                  spec:
                                    type: object
                                    properties:
                                      type:
                                        type: string
                                      ports:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            port:
                                              type: integer
                                              format: int32
                                            targetPort:
                                              x-kubernetes-int-or-string: true
                                          required:
                                          - port
                                          x-kubernetes-preserve-unknown-fields: true
                                    x-kubernetes-preserve-unknown-fields: true
                                x-kubernetes-preserve-unknown-fields: true
                                description: A whole Service to base the head Service on.
                              enableIngress:
                                type: boolean
                                description: Exposes the dashboard through an Ingress.
                              ingressOptions:
                                type: object
                                properties:
                                  host:
                                    type: string
                                    description: Host name to match. Unset matches any.
                                  path:
                                    type: string
                                    description: Path to match. Unset means /.
                                  pathType:
                                    type: string
                                    enum:
                                    - Exact
                                    - Prefix
                                    - ImplementationSpecific
                                    description: How to match it.
                                  tls:
                                    type: array
                                    items:
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    description: Certificates to serve.
                                description: Details of that Ingress.
                              template:
                                type: object
                                properties:
                                  metadata:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      namespace:
                                        type: string
                                      labels:
                                        type: object
                                        additionalProperties:
                                          type: string
                                      annotations:
                                        type: object
                                        additionalProperties:
                                          type: string
                                    x-kubernetes-preserve-unknown-fields: true
                                  spec:
                                    type: object
                                    properties:
                                      containers:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            image:
                                              type: string
                                            imagePullPolicy:
                                              type: string
                                            command:
                                              type: array
                                              items:
                                                type: string
                                            args:
                                              type: array
                                              items:
                                                type: string
                                            env:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                                required:
                                                - name
                                                x-kubernetes-preserve-unknown-fields: true
                                            resources:
                                              type: object
                                              properties:
                                                limits:
                                                  type: object
                                                  additionalProperties:
                                                    x-kubernetes-int-or-string: true
                                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                requests:
                                                  type: object
                                                  additionalProperties:
                                                    x-kubernetes-int-or-string: true
                                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                              x-kubernetes-preserve-unknown-fields: true
                                            ports:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  containerPort:
                                                    type: integer
                                                    format: int32
                                                required:
                                                - containerPort
                                                x-kubernetes-preserve-unknown-fields: true
                                            volumeMounts:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  mountPath:
                                                    type: string
                                                required:
                                                - name
                                                - mountPath
                                                x-kubernetes-preserve-unknown-fields: true
                                          required:
                                          - name
                                          x-kubernetes-preserve-unknown-fields: true
                                      initContainers:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            image:
                                              type: string
                                            imagePullPolicy:
                                              type: string
                                            command:
                                              type: array
                                              items:
                                                type: string
                                            args:
                                              type: array
                                              items:
                                                type: string
                                            env:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                                required:
                                                - name
                                                x-kubernetes-preserve-unknown-fields: true
                                            resources:
                                              type: object
                                              properties:
                                                limits:
                                                  type: object
                                                  additionalProperties:
                                                    x-kubernetes-int-or-string: true
                                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                requests:
                                                  type: object
                                                  additionalProperties:
                                                    x-kubernetes-int-or-string: true
                                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                              x-kubernetes-preserve-unknown-fields: true
                                            ports:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  containerPort:
                                                    type: integer
                                                    format: int32
                                                required:
                                                - containerPort
                                                x-kubernetes-preserve-unknown-fields: true
                                            volumeMounts:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  mountPath:
                                                    type: string
                                                required:
                                                - name
                                                - mountPath
                                                x-kubernetes-preserve-unknown-fields: true
                                          required:
                                          - name
                                          x-kubernetes-preserve-unknown-fields: true
                                      volumes:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                          required:
                                          - name
                                          x-kubernetes-preserve-unknown-fields: true
                                      nodeSelector:
                                        type: object
                                        additionalProperties:
                                          type: string
                                      tolerations:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key:
                                              type: string
                                            operator:
                                              type: string
                                            value:
                                              type: string
                                            effect:
                                              type: string
                                          x-kubernetes-preserve-unknown-fields: true
                                      serviceAccountName:
                                        type: string
                                      restartPolicy:
                                        type: string
                                      imagePullSecrets:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                          x-kubernetes-preserve-unknown-fields: true
                                      priorityClassName:
                                        type: string
                                    required:
                                    - containers
                                    x-kubernetes-preserve-unknown-fields: true
                                x-kubernetes-preserve-unknown-fields: true
                                description: The Pod. Its first container runs Ray.
                              rayStartParams:
                                type: object
                                additionalProperties:
                                  type: string
                                default: {}
                                description: Flags of `ray start`, without the dashes.
                              resources:
                                type: object
                                additionalProperties:
                                  type: string
                                description: Logical Ray resources. They do not change the Pod's own.
                              labels:
                                type: object
                                additionalProperties:
                                  type: string
                                description: Ray node labels, also put on the Pod.
                            required:
                            - template
                            x-kubernetes-validations:
                            - rule: '!has(self.rayStartParams) || !(''labels'' in self.rayStartParams) || oldSelf.?rayStartParams[?''labels''].hasValue()'
                              message: rayStartParams cannot have labels; use the group's labels
                              optionalOldSelf: true
                            - rule: '!has(self.resources) || size(self.resources) == 0 || !has(self.rayStartParams) || !(''num-cpus'' in self.rayStartParams || ''num-gpus'' in self.rayStartParams || ''memory'' in self.rayStartParams || ''resources'' in self.rayStartParams) || oldSelf.?resources.hasValue() && [''num-cpus'', ''num-gpus'', ''memory'', ''resources''].exists(key, oldSelf.?rayStartParams[?key].hasValue())'
                              message: resources cannot be combined with num-cpus, num-gpus, memory or resources in rayStartParams
                              optionalOldSelf: true
                            description: The one head node.
                          workerGroupSpecs:
                            type: array
                            items:
                              type: object
                              properties:
                                groupName:
                                  type: string
                                  description: Unique within the cluster.
                                replicas:
                                  type: integer
                                  format: int32
                                  default: 0
                                  description: Replicas wanted, kept between minReplicas and maxReplicas.
                                minReplicas:
                                  type: integer
                                  format: int32
                                  default: 0
                                  description: Fewest replicas.
                                maxReplicas:
                                  type: integer
                                  format: int32
                                  default: 2147483647
                                  description: Most replicas.
                                numOfHosts:
                                  type: integer
                                  format: int32
                                  default: 1
                                  description: Pods in each replica. They come and go together.
                                scaleStrategy:
                                  type: object
                                  properties:
                                    workersToDelete:
                                      type: array
                                      items:
                                        type: string
                                      description: Pods to remove. They are replaced unless replicas drops too.
                                    scaleGate:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          type:
                                            type: string
                                            description: What holds the group back.
                                        required:
                                        - type
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys:
                                      - type
                                      description: Written by a queueing system. Only stored.
                                  description: Which workers go first.
                                idleTimeoutSeconds:
                                  type: integer
                                  format: int32
                                  description: This group's idle time, for autoscaler v2.
                                priority:
                                  type: integer
                                  format: int32
                                  default: 0
                                  description: Preference when scaling up, for autoscaler v2.
                                suspend:
                                  type: boolean
                                  description: Removes this group's Pods.
                                labelRefs:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        description: The Ray label. Unset means the node label's key.
                                      valueFrom:
                                        type: object
                                        properties:
                                          nodeRef:
                                            type: object
                                            properties:
                                              fieldPath:
                                                type: string
                                                description: As in metadata.labels['KEY'].
                                            required:
                                            - fieldPath
                                            description: A label of the Pod's Kubernetes node.
                                        required:
                                        - nodeRef
                                        description: Where its value comes from.
                                    required:
                                    - valueFrom
                                  description: Labels of the Kubernetes node to give to the Ray node.
                                template:
                                  type: object
                                  properties:
                                    metadata:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        namespace:
                                          type: string
                                        labels:
                                          type: object
                                          additionalProperties:
                                            type: string
                                        annotations:
                                          type: object
                                          additionalProperties:
                                            type: string
                                      x-kubernetes-preserve-unknown-fields: true
                                    spec:
                                      type: object
                                      properties:
                                        containers:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              image:
                                                type: string
                                              imagePullPolicy:
                                                type: string
                                              command:
                                                type: array
                                                items:
                                                  type: string
                                              args:
                                                type: array
                                                items:
                                                  type: string
                                              env:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    name:
                                                      type: string
                                                    value:
                                                      type: string
                                                  required:
                                                  - name
                                                  x-kubernetes-preserve-unknown-fields: true
                                              resources:
                                                type: object
                                                properties:
                                                  limits:
                                                    type: object
                                                    additionalProperties:
                                                      x-kubernetes-int-or-string: true
                                                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                  requests:
                                                    type: object
                                                    additionalProperties:
                                                      x-kubernetes-int-or-string: true
                                                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                x-kubernetes-preserve-unknown-fields: true
                                              ports:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    name:
                                                      type: string
                                                    containerPort:
                                                      type: integer
                                                      format: int32
                                                  required:
                                                  - containerPort
                                                  x-kubernetes-preserve-unknown-fields: true
                                              volumeMounts:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    name:
                                                      type: string
                                                    mountPath:
                                                      type: string
                                                  required:
                                                  - name
                                                  - mountPath
                                                  x-kubernetes-preserve-unknown-fields: true
                                            required:
                                            - name
                                            x-kubernetes-preserve-unknown-fields: true
                                        initContainers:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              image:
                                                type: string
                                              imagePullPolicy:
                                                type: string
                                              command:
                                                type: array
                                                items:
                                                  type: string
                                              args:
                                                type: array
                                                items:
                                                  type: string
                                              env:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    name:
                                                      type: string
                                                    value:
                                                      type: string
                                                  required:
                                                  - name
                                                  x-kubernetes-preserve-unknown-fields: true
                                              resources:
                                                type: object
                                                properties:
                                                  limits:
                                                    type: object
                                                    additionalProperties:
                                                      x-kubernetes-int-or-string: true
                                                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                  requests:
                                                    type: object
                                                    additionalProperties:
                                                      x-kubernetes-int-or-string: true
                                                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                                x-kubernetes-preserve-unknown-fields: true
                                              ports:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    name:
                                                      type: string
                                                    containerPort:
                                                      type: integer
                                                      format: int32
                                                  required:
                                                  - containerPort
                                                  x-kubernetes-preserve-unknown-fields: true
                                              volumeMounts:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    name:
                                                      type: string
                                                    mountPath:
                                                      type: string
                                                  required:
                                                  - name
                                                  - mountPath
                                                  x-kubernetes-preserve-unknown-fields: true
                                            required:
                                            - name
                                            x-kubernetes-preserve-unknown-fields: true
                                        volumes:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                            required:
                                            - name
                                            x-kubernetes-preserve-unknown-fields: true
                                        nodeSelector:
                                          type: object
                                          additionalProperties:
                                            type: string
                                        tolerations:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              value:
                                                type: string
                                              effect:
                                                type: string
                                            x-kubernetes-preserve-unknown-fields: true
                                        serviceAccountName:
                                          type: string
                                        restartPolicy:
                                          type: string
                                        imagePullSecrets:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                            x-kubernetes-preserve-unknown-fields: true
                                        priorityClassName:
                                          type: string
                                      required:
                                      - containers
                                      x-kubernetes-preserve-unknown-fields: true
                                  x-kubernetes-preserve-unknown-fields: true
                                  description: The Pod. Its first container runs Ray.
                                rayStartParams:
                                  type: object
                                  additionalProperties:
                                    type: string
                                  default: {}
                                  description: Flags of `ray start`, without the dashes.
                                resources:
                                  type: object
                                  additionalProperties:
                                    type: string
                                  description: Logical Ray resources. They do not change the Pod's own.
                                labels:
                                  type: object
                                  additionalProperties:
                                    type: string
                                  description: Ray node labels, also put on the Pod.
                              required:
                              - groupName
                              - minReplicas
                              - maxReplicas
                              - template
                              x-kubernetes-validations:
                              - rule: '!has(self.rayStartParams) || !(''labels'' in self.rayStartParams) || oldSelf.?rayStartParams[?''labels''].hasValue()'
                                message: rayStartParams cannot have labels; use the group's labels
                                optionalOldSelf: true
                              - rule: '!has(self.resources) || size(self.resources) == 0 || !has(self.rayStartParams) || !(''num-cpus'' in self.rayStartParams || ''num-gpus'' in self.rayStartParams || ''memory'' in self.rayStartParams || ''resources'' in self.rayStartParams) || oldSelf.?resources.hasValue() && [''num-cpus'', ''num-gpus'', ''memory'', ''resources''].exists(key, oldSelf.?rayStartParams[?key].hasValue())'
                                message: resources cannot be combined with num-cpus, num-gpus, memory or resources in rayStartParams
                                optionalOldSelf: true
                              - rule: self.minReplicas >= 0 || oldSelf.?minReplicas.orValue(0) < 0
                                message: minReplicas cannot be negative
                                optionalOldSelf: true
                              - rule: self.minReplicas <= self.maxReplicas || oldSelf.?minReplicas.orValue(0) > oldSelf.?maxReplicas.orValue(0)
                                message: minReplicas cannot be more than maxReplicas
                                optionalOldSelf: true
                            default: []
                            x-kubernetes-list-type: map
                            x-kubernetes-list-map-keys:
                            - groupName
                            description: Groups of like workers.
                          suspend:
                            type: boolean
                            description: Removes all Pods and keeps the Services.
                          idleTerminationOptions:
                            type: object
                            properties:
                              timeoutSeconds:
                                type: integer
                                format: int32
                                minimum: 0
                                description: How long the cluster may be without a driver.
                              policy:
                                type: string
                                enum:
                                - Suspend
                                - Delete
                                description: What happens then. Unset means Suspend.
                            required:
                            - timeoutSeconds
                            description: Has Ray's autoscaler end a cluster that has no driver.
                          idleSuspend:
                            type: boolean
                            description: Set by that autoscaler. Acts as suspend does.
                          managedBy:
                            type: string
                            x-kubernetes-validations:
                            - rule: self == oldSelf
                              message: the managedBy field is immutable
                            - rule: self in ['ray.io/kuberay-operator', 'kueue.x-k8s.io/multikueue']
                              message: the managedBy field value must be either 'ray.io/kuberay-operator' or 'kueue.x-k8s.io/multikueue'
                            description: The controller in charge. Any other than ray.io/kuberay-operator is left alone.
                          headServiceAnnotations:
                            type: object
                            additionalProperties:
                              type: string
                            description: Annotations of the head Service.
                          enableInTreeAutoscaling:
                            type: boolean
                            description: Runs Ray's autoscaler beside the head.
                          autoscalerOptions:
                            type: object
                            properties:
                              version:
                                type: string
                                enum:
                                - v1
                                - v2
                                description: Which autoscaler runs. Unset lets Ray choose.
                              idleTimeoutSeconds:
                                type: integer
                                format: int32
                                description: How long a worker may idle before it is removed. Ray's default is 60.
                              upscalingMode:
                                type: string
                                enum:
                                - Default
                                - Aggressive
                                - Conservative
                                description: Conservative limits how many workers start at once.
                              image:
                                type: string
                                description: Image of the sidecar, instead of the head's.
                              imagePullPolicy:
                                type: string
                                description: Pull policy of the sidecar.
                              resources:
                                type: object
                                properties:
                                  limits:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                  requests:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                x-kubernetes-preserve-unknown-fields: true
                                description: Resources of the sidecar, instead of 500m and 512Mi.
                              securityContext:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                description: Security context of the sidecar.
                              command:
                                type: array
                                items:
                                  type: string
                                description: Replaces the sidecar's command.
                              args:
                                type: array
                                items:
                                  type: string
                                description: Replaces the sidecar's arguments.
                              env:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                                  required:
                                  - name
                                  x-kubernetes-preserve-unknown-fields: true
                                description: Added to the sidecar's environment.
                              envFrom:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                description: Added to the sidecar's environment.
                              volumeMounts:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    mountPath:
                                      type: string
                                  required:
                                  - name
                                  - mountPath
                                  x-kubernetes-preserve-unknown-fields: true
                                description: Added to the sidecar's mounts.
                            description: Settings of the autoscaler.
                          authOptions:
                            type: object
                            properties:
                              mode:
                                type: string
                                enum:
                                - disabled
                                - token
                                description: With token, every request to Ray needs the cluster's token. Unset means token from Ray 2.61.
                              secretName:
                                type: string
                                description: An existing Secret with the key auth_token. Unset generates one.
                              enableK8sTokenAuth:
                                type: boolean
                                description: Has Kubernetes verify tokens instead.
                            x-kubernetes-validations:
                            - rule: '!has(self.enableK8sTokenAuth) || !self.enableK8sTokenAuth || !has(self.secretName) || self.secretName == '''''
                              message: enableK8sTokenAuth cannot be combined with secretName
                            description: Who may use the cluster.
                          upgradeStrategy:
                            type: object
                            properties:
                              type:
                                type: string
                                enum:
                                - Recreate
                                - None
                                description: Recreate replaces all Pods.
                            description: What an edit does to running Pods.
                          gcsFaultToleranceOptions:
                            type: object
                            properties:
                              backend:
                                type: string
                                enum:
                                - redis
                                - rocksdb
                                x-kubernetes-validations:
                                - rule: self == oldSelf
                                  message: backend cannot be changed
                                description: Where the GCS keeps its state. Unset means redis.
                              redisAddress:
                                type: string
                                description: Host and port of Redis.
                              redisUsername:
                                type: object
                                properties:
                                  value:
                                    type: string
                                    description: The text itself.
                                  valueFrom:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    description: Where to read it.
                                description: User name for Redis.
                              redisPassword:
                                type: object
                                properties:
                                  value:
                                    type: string
                                    description: The text itself.
                                  valueFrom:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    description: Where to read it.
                                description: Password for Redis.
                              externalStorageNamespace:
                                type: string
                                description: Prefix of this cluster's keys. Unset means the cluster's UID.
                              storage:
                                type: object
                                properties:
                                  claimName:
                                    type: string
                                    description: An existing PersistentVolumeClaim.
                                  size:
                                    x-kubernetes-int-or-string: true
                                    pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                    description: Size of the claim to create. Unset means 1Gi.
                                  storageClassName:
                                    type: string
                                    description: Its storage class.
                                  accessModes:
                                    type: array
                                    items:
                                      type: string
                                    description: Its access modes. Unset means ReadWriteOnce.
                                  subPath:
                                    type: string
                                    description: Folder inside the volume.
                                  deletionPolicy:
                                    type: string
                                    enum:
                                    - DeleteWithCluster
                                    - Retain
                                    description: Retain lets the claim outlive the cluster.
                                description: The volume of the rocksdb backend.
                              activePassiveHeadOptions:
                                type: object
                                properties:
                                  enabled:
                                    type: boolean
                                    description: Asks for one.
                                  leaseDurationSeconds:
                                    type: integer
                                    format: int32
                                    minimum: 1
                                    description: How long the active head's lease lasts. Unset means 15.
                                  renewDeadlineSeconds:
                                    type: integer
                                    format: int32
                                    minimum: 1
                                    description: How long it tries to renew it. Unset means 10.
                                  retryPeriodSeconds:
                                    type: integer
                                    format: int32
                                    minimum: 1
                                    description: Time between two tries. Unset means 2.
                                description: 'For a standby head. Only stored: none is made.'
                            description: Lets the cluster outlive its head.
                          networkPolicy:
                            type: object
                            properties:
                              mode:
                                type: string
                                enum:
                                - DenyAll
                                - DenyAllIngress
                                - DenyAllEgress
                                default: DenyAll
                                description: Which directions are closed.
                              head:
                                type: object
                                properties:
                                  ingressRules:
                                    type: array
                                    items:
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    description: More traffic to let in.
                                  egressRules:
                                    type: array
                                    items:
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    description: More traffic to let out.
                                description: Exceptions for the head.
                              worker:
                                type: object
                                properties:
                                  ingressRules:
                                    type: array
                                    items:
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    description: More traffic to let in.
                                  egressRules:
                                    type: array
                                    items:
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    description: More traffic to let out.
                                description: Exceptions for workers.
                              workerGroups:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    ingressRules:
                                      type: array
                                      items:
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      description: More traffic to let in.
                                    egressRules:
                                      type: array
                                      items:
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      description: More traffic to let out.
                                    groupName:
                                      type: string
                                      description: The group that these rules are for.
                                  required:
                                  - groupName
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys:
                                - groupName
                                description: Exceptions for single groups, instead of those for workers.
                            description: Isolates the cluster's Pods.
                          tlsOptions:
                            type: object
                            properties:
                              enabled:
                                type: boolean
                                description: Turns it on.
                            description: Mutual TLS between nodes.
                          historyServerOptions:
                            type: object
                            properties:
                              collectorOptions:
                                type: object
                                properties:
                                  image:
                                    type: string
                                    description: Image of the sidecar.
                                  imagePullPolicy:
                                    type: string
                                    description: Its pull policy.
                                  resources:
                                    type: object
                                    properties:
                                      limits:
                                        type: object
                                        additionalProperties:
                                          x-kubernetes-int-or-string: true
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                      requests:
                                        type: object
                                        additionalProperties:
                                          x-kubernetes-int-or-string: true
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                    x-kubernetes-preserve-unknown-fields: true
                                    description: Its resources.
                                  env:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        value:
                                          type: string
                                      required:
                                      - name
                                      x-kubernetes-preserve-unknown-fields: true
                                    description: Its environment.
                                description: The sidecar that collects logs and events.
                            description: For KubeRay's history server. Ignored, since the recorder needs no sidecar.
                        required:
                        - headGroupSpec
                        x-kubernetes-validations:
                        - rule: '!has(self.gcsFaultToleranceOptions) || !has(self.headGroupSpec.rayStartParams) || !(''redis-password'' in self.headGroupSpec.rayStartParams) || self.headGroupSpec.rayStartParams[''redis-password''] == '''' || oldSelf.?gcsFaultToleranceOptions.hasValue() && oldSelf.?headGroupSpec.?rayStartParams[?''redis-password''].orValue('''') != '''''
                          message: redis-password in rayStartParams cannot be combined with gcsFaultToleranceOptions; use its redisPassword
                          optionalOldSelf: true
                        description: The cluster to create for this job.
                      clusterSelector:
                        type: object
                        additionalProperties:
                          type: string
                        description: An existing cluster instead, named by the key ray.io/cluster.
                      submissionMode:
                        type: string
                        default: K8sJobMode
                        description: 'Who submits: a Kubernetes Job (K8sJobMode), the operator (HTTPMode), you (InteractiveMode), or a container of the head (SidecarMode).'
                      submitterPodTemplate:
                        type: object
                        properties:
                          metadata:
                            type: object
                            properties:
                              name:
                                type: string
                              namespace:
                                type: string
                              labels:
                                type: object
                                additionalProperties:
                                  type: string
                              annotations:
                                type: object
                                additionalProperties:
                                  type: string
                            x-kubernetes-preserve-unknown-fields: true
                          spec:
                            type: object
                            properties:
                              containers:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    image:
                                      type: string
                                    imagePullPolicy:
                                      type: string
                                    command:
                                      type: array
                                      items:
                                        type: string
                                    args:
                                      type: array
                                      items:
                                        type: string
                                    env:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        x-kubernetes-preserve-unknown-fields: true
                                    resources:
                                      type: object
                                      properties:
                                        limits:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        requests:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                      x-kubernetes-preserve-unknown-fields: true
                                    ports:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          containerPort:
                                            type: integer
                                            format: int32
                                        required:
                                        - containerPort
                                        x-kubernetes-preserve-unknown-fields: true
                                    volumeMounts:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          mountPath:
                                            type: string
                                        required:
                                        - name
                                        - mountPath
                                        x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - name
                                  x-kubernetes-preserve-unknown-fields: true
                              initContainers:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    image:
                                      type: string
                                    imagePullPolicy:
                                      type: string
                                    command:
                                      type: array
                                      items:
                                        type: string
                                    args:
                                      type: array
                                      items:
                                        type: string
                                    env:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        x-kubernetes-preserve-unknown-fields: true
                                    resources:
                                      type: object
                                      properties:
                                        limits:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        requests:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                      x-kubernetes-preserve-unknown-fields: true
                                    ports:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          containerPort:
                                            type: integer
                                            format: int32
                                        required:
                                        - containerPort
                                        x-kubernetes-preserve-unknown-fields: true
                                    volumeMounts:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          mountPath:
                                            type: string
                                        required:
                                        - name
                                        - mountPath
                                        x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - name
                                  x-kubernetes-preserve-unknown-fields: true
                              volumes:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                  required:
                                  - name
                                  x-kubernetes-preserve-unknown-fields: true
                              nodeSelector:
                                type: object
                                additionalProperties:
                                  type: string
                              tolerations:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                    operator:
                                      type: string
                                    value:
                                      type: string
                                    effect:
                                      type: string
                                  x-kubernetes-preserve-unknown-fields: true
                              serviceAccountName:
                                type: string
                              restartPolicy:
                                type: string
                              imagePullSecrets:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                  x-kubernetes-preserve-unknown-fields: true
                              priorityClassName:
                                type: string
                            required:
                            - containers
                            x-kubernetes-preserve-unknown-fields: true
                        x-kubernetes-preserve-unknown-fields: true
                        description: The Pod of the submitting Job.
                      submitterConfig:
                        type: object
                        properties:
                          backoffLimit:
                            type: integer
                            format: int32
                            description: Its retries. Unset means 2.
                        description: Settings of the submitting Job.
                      backoffLimit:
                        type: integer
                        format: int32
                        default: 0
                        description: Retries of the whole job, each on a new cluster.
                      activeDeadlineSeconds:
                        type: integer
                        format: int32
                        description: Time allowed for an attempt to finish.
                      preRunningDeadlineSeconds:
                        type: integer
                        format: int32
                        minimum: 1
                        description: Time allowed for an attempt to start running.
                      shutdownAfterJobFinishes:
                        type: boolean
                        description: Deletes the cluster when the job has ended.
                      ttlSecondsAfterFinished:
                        type: integer
                        format: int32
                        default: 0
                        description: How long to wait before that.
                      deletionStrategy:
                        type: object
                        properties:
                          deletionRules:
                            type: array
                            items:
                              type: object
                              properties:
                                policy:
                                  type: string
                                  enum:
                                  - DeleteCluster
                                  - DeleteWorkers
                                  - DeleteSelf
                                  - DeleteNone
                                  description: What to delete.
                                condition:
                                  type: object
                                  properties:
                                    jobStatus:
                                      type: string
                                      enum:
                                      - SUCCEEDED
                                      - FAILED
                                      description: Ray's verdict to match.
                                    jobDeploymentStatus:
                                      type: string
                                      enum:
                                      - Failed
                                      description: The operator's verdict to match.
                                    ttlSeconds:
                                      type: integer
                                      format: int32
                                      default: 0
                                      minimum: 0
                                      description: How long to wait first.
                                  x-kubernetes-validations:
                                  - rule: has(self.jobStatus) != has(self.jobDeploymentStatus)
                                    message: give exactly one of jobStatus and jobDeploymentStatus
                                  description: When.
                              required:
                              - policy
                              - condition
                            minItems: 1
                            description: Each rule applies once its condition holds.
                          onSuccess:
                            type: object
                            properties:
                              policy:
                                type: string
                                enum:
                                - DeleteCluster
                                - DeleteWorkers
                                - DeleteSelf
                                - DeleteNone
                                description: What to delete.
                            description: 'Deprecated: use deletionRules.'
                          onFailure:
                            type: object
                            properties:
                              policy:
                                type: string
                                enum:
                                - DeleteCluster
                                - DeleteWorkers
                                - DeleteSelf
                                - DeleteNone
                                description: What to delete.
                            description: 'Deprecated: use deletionRules.'
                        x-kubernetes-validations:
                        - rule: 'has(self.deletionRules) ? !has(self.onSuccess) && !has(self.onFailure) : has(self.onSuccess) && has(self.onFailure)'
                          message: give either deletionRules, or both onSuccess and onFailure
                        description: Finer rules for what is deleted, and when.
                      suspend:
                        type: boolean
                        description: Holds the job without a cluster.
                      managedBy:
                        type: string
                        x-kubernetes-validations:
                        - rule: self == oldSelf
                          message: the managedBy field is immutable
                        - rule: self in ['ray.io/kuberay-operator', 'kueue.x-k8s.io/multikueue']
                          message: the managedBy field value must be either 'ray.io/kuberay-operator' or 'kueue.x-k8s.io/multikueue'
                        description: The controller in charge. Any other than ray.io/kuberay-operator is left alone.
                    description: The spec of each RayJob.
                description: The metadata and spec of each RayJob, or only the fields of its spec.
            required:
            - schedule
            - jobTemplate
            description: What is wanted.
          status:
            type: object
            properties:
              lastScheduleTime:
                type: string
                format: date-time
                description: The last tick that was served or skipped.
              conditions:
                type: array
                items:
                  type: object
                  properties:
                    type:
                      type: string
                      description: What the condition is about.
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      description: Whether it holds.
                    reason:
                      type: string
                      description: Why, in one word.
                    message:
                      type: string
                      description: Why, for people.
                    lastTransitionTime:
                      type: string
                      format: date-time
                      description: When status last changed.
                    observedGeneration:
                      type: integer
                      format: int64
                      description: The generation that it is based on.
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
                description: What holds now, and why.
            description: What the operator last saw.
        description: A RayJob that is created on a schedule.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: rayclusterpools.heliostat.dev
spec:
  group: heliostat.dev
  scope: Namespaced
  names:
    kind: RayClusterPool
    listKind: RayClusterPoolList
    singular: rayclusterpool
    plural: rayclusterpools
    categories:
    - all
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
      scale:
        specReplicasPath: .spec.size
        statusReplicasPath: .status.size
    additionalPrinterColumns:
    - name: size
      type: integer
      jsonPath: .spec.size
    - name: ready
      type: integer
      jsonPath: .status.ready
    - name: reason
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
    - name: age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        type: object
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            type: object
            properties:
              size:
                type: integer
                format: int32
                minimum: 0
                description: How many spare clusters to keep.
              refillDelaySeconds:
                type: integer
                format: int32
                default: 10
                minimum: 0
                description: How long a claimed cluster's job has the nodes to itself before another spare starts.
              template:
                type: object
                properties:
                  rayVersion:
                    type: string
                    description: The version of Ray, unless the image is Ray's own and says so. Also what `helio run` installs.
                  headGroupSpec:
                    type: object
                    properties:
                      serviceType:
                        type: string
                        description: Type of the head Service. Unset gives a headless one.
                      headService:
                        type: object
                        properties:
                          metadata:
                            type: object
                            properties:
                              name:
                                type: string
                              namespace:
                                type: string
                              labels:
                                type: object
                                additionalProperties:
                                  type: string
                              annotations:
                                type: object
                                additionalProperties:
                                  type: string
                            x-kubernetes-preserve-unknown-fields: true
                          spec:
                            type: object
                            properties:
                              type:
                                type: string
                              ports:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    port:
                                      type: integer
                                      format: int32
                                    targetPort:
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  x-kubernetes-preserve-unknown-fields: true
                            x-kubernetes-preserve-unknown-fields: true
                        x-kubernetes-preserve-unknown-fields: true
                        description: A whole Service to base the head Service on.
                      enableIngress:
                        type: boolean
                        description: Exposes the dashboard through an Ingress.
                      ingressOptions:
                        type: object
                        properties:
                          host:
                            type: string
                            description: Host name to match. Unset matches any.
                          path:
                            type: string
                            description: Path to match. Unset means /.
                          pathType:
                            type: string
                            enum:
                            - Exact
                            - Prefix
                            - ImplementationSpecific
                            description: How to match it.
                          tls:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: Certificates to serve.
                        description: Details of that Ingress.
                      template:
                        type: object
                        properties:
                          metadata:
                            type: object
                            properties:
                              name:
                                type: string
                              namespace:
                                type: string
                              labels:
                                type: object
                                additionalProperties:
                                  type: string
                              annotations:
                                type: object
                                additionalProperties:
                                  type: string
                            x-kubernetes-preserve-unknown-fields: true
                          spec:
                            type: object
                            properties:
                              containers:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    image:
                                      type: string
                                    imagePullPolicy:
                                      type: string
                                    command:
                                      type: array
                                      items:
                                        type: string
                                    args:
                                      type: array
                                      items:
                                        type: string
                                    env:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        x-kubernetes-preserve-unknown-fields: true
                                    resources:
                                      type: object
                                      properties:
                                        limits:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        requests:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                      x-kubernetes-preserve-unknown-fields: true
                                    ports:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          containerPort:
                                            type: integer
                                            format: int32
                                        required:
                                        - containerPort
                                        x-kubernetes-preserve-unknown-fields: true
                                    volumeMounts:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          mountPath:
                                            type: string
                                        required:
                                        - name
                                        - mountPath
                                        x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - name
                                  x-kubernetes-preserve-unknown-fields: true
                              initContainers:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    image:
                                      type: string
                                    imagePullPolicy:
                                      type: string
                                    command:
                                      type: array
                                      items:
                                        type: string
                                    args:
                                      type: array
                                      items:
                                        type: string
                                    env:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        x-kubernetes-preserve-unknown-fields: true
                                    resources:
                                      type: object
                                      properties:
                                        limits:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        requests:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                      x-kubernetes-preserve-unknown-fields: true
                                    ports:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          containerPort:
                                            type: integer
                                            format: int32
                                        required:
                                        - containerPort
                                        x-kubernetes-preserve-unknown-fields: true
                                    volumeMounts:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          mountPath:
                                            type: string
                                        required:
                                        - name
                                        - mountPath
                                        x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - name
                                  x-kubernetes-preserve-unknown-fields: true
                              volumes:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                  required:
                                  - name
                                  x-kubernetes-preserve-unknown-fields: true
                              nodeSelector:
                                type: object
                                additionalProperties:
                                  type: string
                              tolerations:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                    operator:
                                      type: string
                                    value:
                                      type: string
                                    effect:
                                      type: string
                                  x-kubernetes-preserve-unknown-fields: true
                              serviceAccountName:
                                type: string
                              restartPolicy:
                                type: string
                              imagePullSecrets:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                  x-kubernetes-preserve-unknown-fields: true
                              priorityClassName:
                                type: string
                            required:
                            - containers
                            x-kubernetes-preserve-unknown-fields: true
                        x-kubernetes-preserve-unknown-fields: true
                        description: The Pod. Its first container runs Ray.
                      rayStartParams:
                        type: object
                        additionalProperties:
                          type: string
                        default: {}
                        description: Flags of `ray start`, without the dashes.
                      resources:
                        type: object
                        additionalProperties:
                          type: string
                        description: Logical Ray resources. They do not change the Pod's own.
                      labels:
                        type: object
                        additionalProperties:
                          type: string
                        description: Ray node labels, also put on the Pod.
                    required:
                    - template
                    x-kubernetes-validations:
                    - rule: '!has(self.rayStartParams) || !(''labels'' in self.rayStartParams) || oldSelf.?rayStartParams[?''labels''].hasValue()'
                      message: rayStartParams cannot have labels; use the group's labels
                      optionalOldSelf: true
                    - rule: '!has(self.resources) || size(self.resources) == 0 || !has(self.rayStartParams) || !(''num-cpus'' in self.rayStartParams || ''num-gpus'' in self.rayStartParams || ''memory'' in self.rayStartParams || ''resources'' in self.rayStartParams) || oldSelf.?resources.hasValue() && [''num-cpus'', ''num-gpus'', ''memory'', ''resources''].exists(key, oldSelf.?rayStartParams[?key].hasValue())'
                      message: resources cannot be combined with num-cpus, num-gpus, memory or resources in rayStartParams
                      optionalOldSelf: true
                    description: The one head node.
                  workerGroupSpecs:
                    type: array
                    items:
                      type: object
                      properties:
                        groupName:
                          type: string
                          description: Unique within the cluster.
                        replicas:
                          type: integer
                          format: int32
                          default: 0
                          description: Replicas wanted, kept between minReplicas and maxReplicas.
                        minReplicas:
                          type: integer
                          format: int32
                          default: 0
                          description: Fewest replicas.
                        maxReplicas:
                          type: integer
                          format: int32
                          default: 2147483647
                          description: Most replicas.
                        numOfHosts:
                          type: integer
                          format: int32
                          default: 1
                          description: Pods in each replica. They come and go together.
                        scaleStrategy:
                          type: object
                          properties:
                            workersToDelete:
                              type: array
                              items:
                                type: string
                              description: Pods to remove. They are replaced unless replicas drops too.
                            scaleGate:
                              type: array
                              items:
                                type: object
                                properties:
                                  type:
                                    type: string
                                    description: What holds the group back.
                                required:
                                - type
                              x-kubernetes-list-type: map
                              x-kubernetes-list-map-keys:
                              - type
                              description: Written by a queueing system. Only stored.
                          description: Which workers go first.
                        idleTimeoutSeconds:
                          type: integer
                          format: int32
                          description: This group's idle time, for autoscaler v2.
                        priority:
                          type: integer
                          format: int32
                          default: 0
                          description: Preference when scaling up, for autoscaler v2.
                        suspend:
                          type: boolean
                          description: Removes this group's Pods.
                        labelRefs:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                                description: The Ray label. Unset means the node label's key.
                              valueFrom:
                                type: object
                                properties:
                                  nodeRef:
                                    type: object
                                    properties:
                                      fieldPath:
                                        type: string
                                        description: As in metadata.labels['KEY'].
                                    required:
                                    - fieldPath
                                    description: A label of the Pod's Kubernetes node.
                                required:
                                - nodeRef
                                description: Where its value comes from.
                            required:
                            - valueFrom
                          description: Labels of the Kubernetes node to give to the Ray node.
                        template:
                          type: object
                          properties:
                            metadata:
                              type: object
                              properties:
                                name:
                                  type: string
                                namespace:
                                  type: string
                                labels:
                                  type: object
                                  additionalProperties:
                                    type: string
                                annotations:
                                  type: object
                                  additionalProperties:
                                    type: string
                              x-kubernetes-preserve-unknown-fields: true
                            spec:
                              type: object
                              properties:
                                containers:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      image:
                                        type: string
                                      imagePullPolicy:
                                        type: string
                                      command:
                                        type: array
                                        items:
                                          type: string
                                      args:
                                        type: array
                                        items:
                                          type: string
                                      env:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                          - name
                                          x-kubernetes-preserve-unknown-fields: true
                                      resources:
                                        type: object
                                        properties:
                                          limits:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                          requests:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        x-kubernetes-preserve-unknown-fields: true
                                      ports:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            containerPort:
                                              type: integer
                                              format: int32
                                          required:
                                          - containerPort
                                          x-kubernetes-preserve-unknown-fields: true
                                      volumeMounts:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            mountPath:
                                              type: string
                                          required:
                                          - name
                                          - mountPath
                                          x-kubernetes-preserve-unknown-fields: true
                                    required:
                                    - name
                                    x-kubernetes-preserve-unknown-fields: true
                                initContainers:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      image:
                                        type: string
                                      imagePullPolicy:
                                        type: string
                                      command:
                                        type: array
                                        items:
                                          type: string
                                      args:
                                        type: array
                                        items:
                                          type: string
                                      env:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                          - name
                                          x-kubernetes-preserve-unknown-fields: true
                                      resources:
                                        type: object
                                        properties:
                                          limits:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                          requests:
                                            type: object
                                            additionalProperties:
                                              x-kubernetes-int-or-string: true
                                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                        x-kubernetes-preserve-unknown-fields: true
                                      ports:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            containerPort:
                                              type: integer
                                              format: int32
                                          required:
                                          - containerPort
                                          x-kubernetes-preserve-unknown-fields: true
                                      volumeMounts:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            mountPath:
                                              type: string
                                          required:
                                          - name
                                          - mountPath
                                          x-kubernetes-preserve-unknown-fields: true
                                    required:
                                    - name
                                    x-kubernetes-preserve-unknown-fields: true
                                volumes:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                    required:
                                    - name
                                    x-kubernetes-preserve-unknown-fields: true
                                nodeSelector:
                                  type: object
                                  additionalProperties:
                                    type: string
                                tolerations:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      value:
                                        type: string
                                      effect:
                                        type: string
                                    x-kubernetes-preserve-unknown-fields: true
                                serviceAccountName:
                                  type: string
                                restartPolicy:
                                  type: string
                                imagePullSecrets:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                    x-kubernetes-preserve-unknown-fields: true
                                priorityClassName:
                                  type: string
                              required:
                              - containers
                              x-kubernetes-preserve-unknown-fields: true
                          x-kubernetes-preserve-unknown-fields: true
                          description: The Pod. Its first container runs Ray.
                        rayStartParams:
                          type: object
                          additionalProperties:
                            type: string
                          default: {}
                          description: Flags of `ray start`, without the dashes.
                        resources:
                          type: object
                          additionalProperties:
                            type: string
                          description: Logical Ray resources. They do not change the Pod's own.
                        labels:
                          type: object
                          additionalProperties:
                            type: string
                          description: Ray node labels, also put on the Pod.
                      required:
                      - groupName
                      - minReplicas
                      - maxReplicas
                      - template
                      x-kubernetes-validations:
                      - rule: '!has(self.rayStartParams) || !(''labels'' in self.rayStartParams) || oldSelf.?rayStartParams[?''labels''].hasValue()'
                        message: rayStartParams cannot have labels; use the group's labels
                        optionalOldSelf: true
                      - rule: '!has(self.resources) || size(self.resources) == 0 || !has(self.rayStartParams) || !(''num-cpus'' in self.rayStartParams || ''num-gpus'' in self.rayStartParams || ''memory'' in self.rayStartParams || ''resources'' in self.rayStartParams) || oldSelf.?resources.hasValue() && [''num-cpus'', ''num-gpus'', ''memory'', ''resources''].exists(key, oldSelf.?rayStartParams[?key].hasValue())'
                        message: resources cannot be combined with num-cpus, num-gpus, memory or resources in rayStartParams
                        optionalOldSelf: true
                      - rule: self.minReplicas >= 0 || oldSelf.?minReplicas.orValue(0) < 0
                        message: minReplicas cannot be negative
                        optionalOldSelf: true
                      - rule: self.minReplicas <= self.maxReplicas || oldSelf.?minReplicas.orValue(0) > oldSelf.?maxReplicas.orValue(0)
                        message: minReplicas cannot be more than maxReplicas
                        optionalOldSelf: true
                    default: []
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys:
                    - groupName
                    description: Groups of like workers.
                  suspend:
                    type: boolean
                    description: Removes all Pods and keeps the Services.
                  idleTerminationOptions:
                    type: object
                    properties:
                      timeoutSeconds:
                        type: integer
                        format: int32
                        minimum: 0
                        description: How long the cluster may be without a driver.
                      policy:
                        type: string
                        enum:
                        - Suspend
                        - Delete
                        description: What happens then. Unset means Suspend.
                    required:
                    - timeoutSeconds
                    description: Has Ray's autoscaler end a cluster that has no driver.
                  idleSuspend:
                    type: boolean
                    description: Set by that autoscaler. Acts as suspend does.
                  managedBy:
                    type: string
                    x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: the managedBy field is immutable
                    - rule: self in ['ray.io/kuberay-operator', 'kueue.x-k8s.io/multikueue']
                      message: the managedBy field value must be either 'ray.io/kuberay-operator' or 'kueue.x-k8s.io/multikueue'
                    description: The controller in charge. Any other than ray.io/kuberay-operator is left alone.
                  headServiceAnnotations:
                    type: object
                    additionalProperties:
                      type: string
                    description: Annotations of the head Service.
                  enableInTreeAutoscaling:
                    type: boolean
                    description: Runs Ray's autoscaler beside the head.
                  autoscalerOptions:
                    type: object
                    properties:
                      version:
                        type: string
                        enum:
                        - v1
                        - v2
                        description: Which autoscaler runs. Unset lets Ray choose.
                      idleTimeoutSeconds:
                        type: integer
                        format: int32
                        description: How long a worker may idle before it is removed. Ray's default is 60.
                      upscalingMode:
                        type: string
                        enum:
                        - Default
                        - Aggressive
                        - Conservative
                        description: Conservative limits how many workers start at once.
                      image:
                        type: string
                        description: Image of the sidecar, instead of the head's.
                      imagePullPolicy:
                        type: string
                        description: Pull policy of the sidecar.
                      resources:
                        type: object
                        properties:
                          limits:
                            type: object
                            additionalProperties:
                              x-kubernetes-int-or-string: true
                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                          requests:
                            type: object
                            additionalProperties:
                              x-kubernetes-int-or-string: true
                              pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                        x-kubernetes-preserve-unknown-fields: true
                        description: Resources of the sidecar, instead of 500m and 512Mi.
                      securityContext:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        description: Security context of the sidecar.
                      command:
                        type: array
                        items:
                          type: string
                        description: Replaces the sidecar's command.
                      args:
                        type: array
                        items:
                          type: string
                        description: Replaces the sidecar's arguments.
                      env:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                        description: Added to the sidecar's environment.
                      envFrom:
                        type: array
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        description: Added to the sidecar's environment.
                      volumeMounts:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            mountPath:
                              type: string
                          required:
                          - name
                          - mountPath
                          x-kubernetes-preserve-unknown-fields: true
                        description: Added to the sidecar's mounts.
                    description: Settings of the autoscaler.
                  authOptions:
                    type: object
                    properties:
                      mode:
                        type: string
                        enum:
                        - disabled
                        - token
                        description: With token, every request to Ray needs the cluster's token. Unset means token from Ray 2.61.
                      secretName:
                        type: string
                        description: An existing Secret with the key auth_token. Unset generates one.
                      enableK8sTokenAuth:
                        type: boolean
                        description: Has Kubernetes verify tokens instead.
                    x-kubernetes-validations:
                    - rule: '!has(self.enableK8sTokenAuth) || !self.enableK8sTokenAuth || !has(self.secretName) || self.secretName == '''''
                      message: enableK8sTokenAuth cannot be combined with secretName
                    description: Who may use the cluster.
                  upgradeStrategy:
                    type: object
                    properties:
                      type:
                        type: string
                        enum:
                        - Recreate
                        - None
                        description: Recreate replaces all Pods.
                    description: What an edit does to running Pods.
                  gcsFaultToleranceOptions:
                    type: object
                    properties:
                      backend:
                        type: string
                        enum:
                        - redis
                        - rocksdb
                        x-kubernetes-validations:
                        - rule: self == oldSelf
                          message: backend cannot be changed
                        description: Where the GCS keeps its state. Unset means redis.
                      redisAddress:
                        type: string
                        description: Host and port of Redis.
                      redisUsername:
                        type: object
                        properties:
                          value:
                            type: string
                            description: The text itself.
                          valueFrom:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            description: Where to read it.
                        description: User name for Redis.
                      redisPassword:
                        type: object
                        properties:
                          value:
                            type: string
                            description: The text itself.
                          valueFrom:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            description: Where to read it.
                        description: Password for Redis.
                      externalStorageNamespace:
                        type: string
                        description: Prefix of this cluster's keys. Unset means the cluster's UID.
                      storage:
                        type: object
                        properties:
                          claimName:
                            type: string
                            description: An existing PersistentVolumeClaim.
                          size:
                            x-kubernetes-int-or-string: true
                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                            description: Size of the claim to create. Unset means 1Gi.
                          storageClassName:
                            type: string
                            description: Its storage class.
                          accessModes:
                            type: array
                            items:
                              type: string
                            description: Its access modes. Unset means ReadWriteOnce.
                          subPath:
                            type: string
                            description: Folder inside the volume.
                          deletionPolicy:
                            type: string
                            enum:
                            - DeleteWithCluster
                            - Retain
                            description: Retain lets the claim outlive the cluster.
                        description: The volume of the rocksdb backend.
                      activePassiveHeadOptions:
                        type: object
                        properties:
                          enabled:
                            type: boolean
                            description: Asks for one.
                          leaseDurationSeconds:
                            type: integer
                            format: int32
                            minimum: 1
                            description: How long the active head's lease lasts. Unset means 15.
                          renewDeadlineSeconds:
                            type: integer
                            format: int32
                            minimum: 1
                            description: How long it tries to renew it. Unset means 10.
                          retryPeriodSeconds:
                            type: integer
                            format: int32
                            minimum: 1
                            description: Time between two tries. Unset means 2.
                        description: 'For a standby head. Only stored: none is made.'
                    description: Lets the cluster outlive its head.
                  networkPolicy:
                    type: object
                    properties:
                      mode:
                        type: string
                        enum:
                        - DenyAll
                        - DenyAllIngress
                        - DenyAllEgress
                        default: DenyAll
                        description: Which directions are closed.
                      head:
                        type: object
                        properties:
                          ingressRules:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: More traffic to let in.
                          egressRules:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: More traffic to let out.
                        description: Exceptions for the head.
                      worker:
                        type: object
                        properties:
                          ingressRules:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: More traffic to let in.
                          egressRules:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: More traffic to let out.
                        description: Exceptions for workers.
                      workerGroups:
                        type: array
                        items:
                          type: object
                          properties:
                            ingressRules:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              description: More traffic to let in.
                            egressRules:
                              type: array
                              items:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              description: More traffic to let out.
                            groupName:
                              type: string
                              description: The group that these rules are for.
                          required:
                          - groupName
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys:
                        - groupName
                        description: Exceptions for single groups, instead of those for workers.
                    description: Isolates the cluster's Pods.
                  tlsOptions:
                    type: object
                    properties:
                      enabled:
                        type: boolean
                        description: Turns it on.
                    description: Mutual TLS between nodes.
                  historyServerOptions:
                    type: object
                    properties:
                      collectorOptions:
                        type: object
                        properties:
                          image:
                            type: string
                            description: Image of the sidecar.
                          imagePullPolicy:
                            type: string
                            description: Its pull policy.
                          resources:
                            type: object
                            properties:
                              limits:
                                type: object
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                              requests:
                                type: object
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                            x-kubernetes-preserve-unknown-fields: true
                            description: Its resources.
                          env:
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                              required:
                              - name
                              x-kubernetes-preserve-unknown-fields: true
                            description: Its environment.
                        description: The sidecar that collects logs and events.
                    description: For KubeRay's history server. Ignored, since the recorder needs no sidecar.
                required:
                - headGroupSpec
                x-kubernetes-validations:
                - rule: '!has(self.gcsFaultToleranceOptions) || !has(self.headGroupSpec.rayStartParams) || !(''redis-password'' in self.headGroupSpec.rayStartParams) || self.headGroupSpec.rayStartParams[''redis-password''] == '''' || oldSelf.?gcsFaultToleranceOptions.hasValue() && oldSelf.?headGroupSpec.?rayStartParams[?''redis-password''].orValue('''') != '''''
                  message: redis-password in rayStartParams cannot be combined with gcsFaultToleranceOptions; use its redisPassword
                  optionalOldSelf: true
                description: The spec of each cluster.
            required:
            - size
            - template
            description: What is wanted.
          status:
            type: object
            properties:
              size:
                type: integer
                format: int32
                description: Spare clusters, ready or not.
              ready:
                type: integer
                format: int32
                description: Those that a job could claim now.
              refillTime:
                type: string
                format: date-time
                description: When those that were claimed will be replaced.
              conditions:
                type: array
                items:
                  type: object
                  properties:
                    type:
                      type: string
                      description: What the condition is about.
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      description: Whether it holds.
                    reason:
                      type: string
                      description: Why, in one word.
                    message:
                      type: string
                      description: Why, for people.
                    lastTransitionTime:
                      type: string
                      format: date-time
                      description: When status last changed.
                    observedGeneration:
                      type: integer
                      format: int64
                      description: The generation that it is based on.
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
                description: What holds now, and why.
              observedGeneration:
                type: integer
                format: int64
                description: The generation that it is based on.
            default:
              observedGeneration: -1
            description: What the operator last saw.
        description: Spare clusters, kept ready for the RayJobs that ask for one just like them.
