#include <limits>

#include "model/kinds.h"
#include "model/validate.h"

namespace helio::model {
namespace {

using namespace shape;  // NOLINT(google-build-using-namespace): the table is written in this vocabulary

Schema autoscaler_options() {
  return object({
      {"version", one_of({"v1", "v2"}), "Which autoscaler runs. Unset lets Ray choose."},
      {"idleTimeoutSeconds", int32(),
       "How long a worker may idle before it is removed. Ray's default is 60."},
      {"upscalingMode", one_of({"Default", "Aggressive", "Conservative"}),
       "Conservative limits how many workers start at once."},
      {"image", text(), "Image of the sidecar, instead of the head's."},
      {"imagePullPolicy", text(), "Pull policy of the sidecar."},
      {"resources", kubernetes("ResourceRequirements"),
       "Resources of the sidecar, instead of 500m and 512Mi."},
      {"securityContext", kubernetes("SecurityContext"), "Security context of the sidecar."},
      {"command", list_of(text()), "Replaces the sidecar's command."},
      {"args", list_of(text()), "Replaces the sidecar's arguments."},
      {"env", list_of(kubernetes("EnvVar")), "Added to the sidecar's environment."},
      {"envFrom", list_of(kubernetes("EnvFromSource")), "Added to the sidecar's environment."},
      {"volumeMounts", list_of(kubernetes("VolumeMount")), "Added to the sidecar's mounts."},
  });
}

Schema auth_options() {
  return object(
             {
                 {"mode", one_of({"disabled", "token"}),
                  "With token, every request to Ray needs the cluster's token. Unset means token from Ray "
                  "2.61."},
                 {"secretName", text(), "An existing Secret with the key auth_token. Unset generates one."},
                 {"enableK8sTokenAuth", boolean(), "Has Kubernetes verify tokens instead."},
             })
      .with_rule(
          "!has(self.enableK8sTokenAuth) || !self.enableK8sTokenAuth || !has(self.secretName) || "
          "self.secretName == ''",
          "enableK8sTokenAuth cannot be combined with secretName");
}

Schema fault_tolerance_options() {
  const Schema credential = object({
      {"value", text(), "The text itself."},
      {"valueFrom", kubernetes("EnvVarSource"), "Where to read it."},
  });
  const Schema storage = object({
      {"claimName", text(), "An existing PersistentVolumeClaim."},
      {"size", quantity(), "Size of the claim to create. Unset means 1Gi."},
      {"storageClassName", text(), "Its storage class."},
      {"accessModes", list_of(text()), "Its access modes. Unset means ReadWriteOnce."},
      {"subPath", text(), "Folder inside the volume."},
      {"deletionPolicy", one_of({"DeleteWithCluster", "Retain"}),
       "Retain lets the claim outlive the cluster."},
  });
  const Schema standby = object({
      {"enabled", boolean(), "Asks for one."},
      {"leaseDurationSeconds", int32().at_least(1),
       "How long the active head's lease lasts. Unset means 15."},
      {"renewDeadlineSeconds", int32().at_least(1), "How long it tries to renew it. Unset means 10."},
      {"retryPeriodSeconds", int32().at_least(1), "Time between two tries. Unset means 2."},
  });
  return object({
      {"backend", one_of({"redis", "rocksdb"}).with_rule("self == oldSelf", "backend cannot be changed"),
       "Where the GCS keeps its state. Unset means redis."},
      {"redisAddress", text(), "Host and port of Redis."},
      {"redisUsername", credential, "User name for Redis."},
      {"redisPassword", credential, "Password for Redis."},
      {"externalStorageNamespace", text(), "Prefix of this cluster's keys. Unset means the cluster's UID."},
      {"storage", storage, "The volume of the rocksdb backend."},
      {"activePassiveHeadOptions", standby, "For a standby head. Only stored: none is made."},
  });
}

Schema network_policy() {
  const Schema rules = object({
      {"ingressRules", list_of(kubernetes("NetworkPolicyIngressRule")), "More traffic to let in."},
      {"egressRules", list_of(kubernetes("NetworkPolicyEgressRule")), "More traffic to let out."},
  });
  Schema group_rules = rules;
  group_rules.fields.push_back(required("groupName", text(), "The group that these rules are for."));
  return object({
      {"mode", one_of({"DenyAll", "DenyAllIngress", "DenyAllEgress"}).with_default("DenyAll"),
       "Which directions are closed."},
      {"head", rules, "Exceptions for the head."},
      {"worker", rules, "Exceptions for workers."},
      {"workerGroups", list_of(group_rules).keyed_by("groupName"),
       "Exceptions for single groups, instead of those for workers."},
  });
}

Schema idle_termination_options() {
  return object({
      required("timeoutSeconds", int32().at_least(0), "How long the cluster may be without a driver."),
      {"policy", one_of({"Suspend", "Delete"}), "What happens then. Unset means Suspend."},
  });
}

Schema history_server_options() {
  const Schema collector = object({
      {"image", text(), "Image of the sidecar."},
      {"imagePullPolicy", text(), "Its pull policy."},
      {"resources", kubernetes("ResourceRequirements"), "Its resources."},
      {"env", list_of(kubernetes("EnvVar")), "Its environment."},
  });
  return object({{"collectorOptions", collector, "The sidecar that collects logs and events."}});
}

/// A group's schema: the fields in `own`, then those that the head and worker groups share. Each rule lets
/// pass what the stored group already broke, or the object could get no status and never be deleted. The API
/// server does not do that by itself for a value with unknown fields, such as the Pod template.
Schema group(std::vector<Field> own) {
  own.push_back(
      required("template", kubernetes("PodTemplateSpec"), "The Pod. Its first container runs Ray."));
  // Ray's autoscaler crashes without this field or `workerGroupSpecs`. The default also replaces the null
  // that webhooks written with KubeRay's Go types, such as Kueue's, patch in.
  own.push_back({"rayStartParams", map_of(text()).with_default(JsonObject()),
                 "Flags of `ray start`, without the dashes."});
  own.push_back({"resources", map_of(text()), "Logical Ray resources. They do not change the Pod's own."});
  own.push_back({"labels", map_of(text()), "Ray node labels, also put on the Pod."});
  return object(std::move(own))
      .with_rule(
          "!has(self.rayStartParams) || !('labels' in self.rayStartParams) || "
          "oldSelf.?rayStartParams[?'labels'].hasValue()",
          "rayStartParams cannot have labels; use the group's labels")
      .with_rule(
          "!has(self.resources) || size(self.resources) == 0 || !has(self.rayStartParams) || "
          "!('num-cpus' in self.rayStartParams || 'num-gpus' in self.rayStartParams || "
          "'memory' in self.rayStartParams || 'resources' in self.rayStartParams) || "
          "oldSelf.?resources.hasValue() && ['num-cpus', 'num-gpus', 'memory', 'resources'].exists("
          "key, oldSelf.?rayStartParams[?key].hasValue())",
          "resources cannot be combined with num-cpus, num-gpus, memory or resources in rayStartParams");
}

Schema head_group() {
  const Schema ingress_options = object({
      {"host", text(), "Host name to match. Unset matches any."},
      {"path", text(), "Path to match. Unset means /."},
      {"pathType", one_of({"Exact", "Prefix", "ImplementationSpecific"}), "How to match it."},
      {"tls", list_of(kubernetes("IngressTLS")), "Certificates to serve."},
  });
  return group({
      {"serviceType", text(), "Type of the head Service. Unset gives a headless one."},
      {"headService", kubernetes("Service"), "A whole Service to base the head Service on."},
      {"enableIngress", boolean(), "Exposes the dashboard through an Ingress."},
      {"ingressOptions", ingress_options, "Details of that Ingress."},
  });
}

Schema worker_group() {
  const Schema scale_strategy = object({
      {"workersToDelete", list_of(text()), "Pods to remove. They are replaced unless replicas drops too."},
      {"scaleGate",
       list_of(object({required("type", text(), "What holds the group back.")})).keyed_by("type"),
       "Written by a queueing system. Only stored."},
  });
  const Schema node_ref = object({required("fieldPath", text(), "As in metadata.labels['KEY'].")});
  const Schema label_ref = object({
      {"name", text(), "The Ray label. Unset means the node label's key."},
      required("valueFrom", object({required("nodeRef", node_ref, "A label of the Pod's Kubernetes node.")}),
               "Where its value comes from."),
  });
  return group(
             {
                 required("groupName", text(), "Unique within the cluster."),
                 {"replicas", int32().with_default(0),
                  "Replicas wanted, kept between minReplicas and maxReplicas."},
                 required("minReplicas", int32().with_default(0), "Fewest replicas."),
                 required("maxReplicas", int32().with_default(std::numeric_limits<int32_t>::max()),
                          "Most replicas."),
                 {"numOfHosts", int32().with_default(1), "Pods in each replica. They come and go together."},
                 {"scaleStrategy", scale_strategy, "Which workers go first."},
                 {"idleTimeoutSeconds", int32(), "This group's idle time, for autoscaler v2."},
                 {"priority", int32().with_default(0), "Preference when scaling up, for autoscaler v2."},
                 {"suspend", boolean(), "Removes this group's Pods."},
                 {"labelRefs", list_of(label_ref), "Labels of the Kubernetes node to give to the Ray node."},
             })
      .with_rule("self.minReplicas >= 0 || oldSelf.?minReplicas.orValue(0) < 0",
                 "minReplicas cannot be negative")
      .with_rule(
          "self.minReplicas <= self.maxReplicas || "
          "oldSelf.?minReplicas.orValue(0) > oldSelf.?maxReplicas.orValue(0)",
          "minReplicas cannot be more than maxReplicas");
}

Schema spec() {
  const Schema managed_by =
      text()
          .with_rule("self == oldSelf", "the managedBy field is immutable")
          .with_rule("self in ['ray.io/kuberay-operator', 'kueue.x-k8s.io/multikueue']",
                     "the managedBy field value must be either 'ray.io/kuberay-operator' or "
                     "'kueue.x-k8s.io/multikueue'");
  return object(
             {
                 {"rayVersion", text(),
                  "The version of Ray, unless the image is Ray's own and says so. Also what `helio run` "
                  "installs."},
                 required("headGroupSpec", head_group(), "The one head node."),
                 {"workerGroupSpecs", list_of(worker_group()).keyed_by("groupName").with_default(JsonArray()),
                  "Groups of like workers."},
                 {"suspend", boolean(), "Removes all Pods and keeps the Services."},
                 {"idleTerminationOptions", idle_termination_options(),
                  "Has Ray's autoscaler end a cluster that has no driver."},
                 {"idleSuspend", boolean(), "Set by that autoscaler. Acts as suspend does."},
                 {"managedBy", managed_by,
                  "The controller in charge. Any other than ray.io/kuberay-operator is left alone."},
                 {"headServiceAnnotations", map_of(text()), "Annotations of the head Service."},
                 {"enableInTreeAutoscaling", boolean(), "Runs Ray's autoscaler beside the head."},
                 {"autoscalerOptions", autoscaler_options(), "Settings of the autoscaler."},
                 {"authOptions", auth_options(), "Who may use the cluster."},
                 {"upgradeStrategy",
                  object({{"type", one_of({"Recreate", "None"}), "Recreate replaces all Pods."}}),
                  "What an edit does to running Pods."},
                 {"gcsFaultToleranceOptions", fault_tolerance_options(),
                  "Lets the cluster outlive its head."},
                 {"networkPolicy", network_policy(), "Isolates the cluster's Pods."},
                 {"tlsOptions", object({{"enabled", boolean(), "Turns it on."}}),
                  "Mutual TLS between nodes."},
                 {"historyServerOptions", history_server_options(),
                  "For KubeRay's history server. Ignored, since the recorder needs no sidecar."},
             })
      .with_rule(
          "!has(self.gcsFaultToleranceOptions) || !has(self.headGroupSpec.rayStartParams) || "
          "!('redis-password' in self.headGroupSpec.rayStartParams) || "
          "self.headGroupSpec.rayStartParams['redis-password'] == '' || "
          "oldSelf.?gcsFaultToleranceOptions.hasValue() && "
          "oldSelf.?headGroupSpec.?rayStartParams[?'redis-password'].orValue('') != ''",
          "redis-password in rayStartParams cannot be combined with gcsFaultToleranceOptions; use its "
          "redisPassword");
}

Schema status() {
  const Schema condition = object({
      required("type", text(), "What the condition is about."),
      required("status", one_of({"True", "False", "Unknown"}), "Whether it holds."),
      required("reason", text(), "Why, in one word."),
      required("message", text(), "Why, for people."),
      required("lastTransitionTime", timestamp(), "When status last changed."),
      {"observedGeneration", int64(), "The generation that it is based on."},
  });
  const Schema head = object({
      {"podName", text(), "Name of the head Pod."},
      {"podIP", text(), "Its address."},
      {"serviceName", text(), "Name of the head Service."},
      {"serviceIP", text(), "Its address; the Pod's if it is headless."},
  });
  return object({
      {"state", text(), "ready once all Pods have been ready; suspended once they are gone."},
      {"reason", text(), "Unused; see conditions."},
      {"conditions", list_of(condition).keyed_by("type"), "What holds now, and why."},
      {"desiredWorkerReplicas", int32(), "Worker Pods wanted."},
      {"minWorkerReplicas", int32(), "Fewest worker Pods."},
      {"maxWorkerReplicas", int32(), "Most worker Pods."},
      {"availableWorkerReplicas", int32(), "Worker Pods that are running."},
      {"readyWorkerReplicas", int32(), "Worker Pods that are running and ready."},
      {"desiredCPU", quantity(), "CPU that all templates ask for."},
      {"desiredMemory", quantity(), "Memory that all templates ask for."},
      {"desiredGPU", quantity(), "GPUs that all templates ask for."},
      {"desiredTPU", quantity(), "TPU chips that all templates ask for."},
      {"endpoints", map_of(text()), "Ports of the head Service, by name."},
      {"head", head, "Where the head is."},
      {"stateTransitionTimes", map_of(timestamp()), "When each state was last entered."},
      {"lastUpdateTime", timestamp(), "When this status was written."},
      {"observedGeneration", int64(), "The generation that it is based on."},
  });
}

}  // namespace

const Kind& cluster_kind() {
  static const Kind kind{
      .name = std::string(kRayCluster),
      .description = "A Ray head and its groups of workers.",
      .spec = spec(),
      .status = status(),
      .columns = {{"desired workers", "integer", ".status.desiredWorkerReplicas"},
                  {"available workers", "integer", ".status.availableWorkerReplicas"},
                  {"cpus", "string", ".status.desiredCPU"},
                  {"memory", "string", ".status.desiredMemory"},
                  {"gpus", "string", ".status.desiredGPU"},
                  {"tpus", "string", ".status.desiredTPU", true},
                  {"status", "string", ".status.state"},
                  {"age", "date", ".metadata.creationTimestamp"},
                  {"head pod IP", "string", ".status.head.podIP", true},
                  {"head service IP", "string", ".status.head.serviceIP", true},
                  {"reason", "string", R"path(.status.conditions[?(@.type=="Ready")].reason)path", true}},
      .max_name_length = 53,
      .check =
          [](JsonView json, Severity /*mistake_severity*/, Problems& problems) {
            const auto parsed = ClusterSpec::from(json["spec"], FieldPath() / "spec");
            check_cluster_spec(parsed, problems);
            check_cluster_annotations(parsed, json["metadata"]["annotations"].text_map(), problems);
          },
      .cluster_spec =
          [](JsonView json) { return std::optional(ClusterSpec::from(json["spec"], FieldPath() / "spec")); },
  };
  return kind;
}

}  // namespace helio::model
