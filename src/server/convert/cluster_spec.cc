#include "server/convert/cluster_spec.h"

#include <algorithm>

#include "layout/ports.h"
#include "model/cluster/compute_template.h"
#include "model/name_rules.h"
#include "server/convert/checks.h"
#include "server/convert/labels.h"
#include "server/convert/messages.h"
#include "server/convert/volumes.h"
#include "server/limits.h"

namespace helio::server {
namespace {

using From = proto::EnvValueFrom;

constexpr const char* kHeadContainer = "ray-head";
constexpr const char* kWorkerContainer = "ray-worker";

void add_autoscaler_variables(const proto::EnvironmentVariables& message, const FieldPath& path,
                              Json& options) {
  for (const Variable& variable : variables_in(message, path)) {
    if (variable.source == From::CONFIGMAP || variable.source == From::SECRET) {
      Json& whole = array_at(options, {"envFrom"}).emplace_back(nullptr);
      value_at(whole, {variable.source == From::SECRET ? "secretRef" : "configMapRef", "name"}) =
          variable.holder;
    } else {
      array_at(options, {"env"}).push_back(variable.entry());
    }
  }
}

void read_autoscaler_variables(JsonView options, proto::AutoscalerOptions& message) {
  for (const Json& entry : options["env"].items()) Variable::from(entry).add_to(*message.mutable_envs());
  for (size_t i = 0; i < options["envFrom"].items().size(); ++i) {
    const JsonView whole = options["envFrom"][i];
    const bool is_secret = whole["secretRef"].exists();
    const Variable variable{std::to_string(i), "", is_secret ? From::SECRET : From::CONFIGMAP,
                            whole[is_secret ? "secretRef" : "configMapRef"]["name"].text()};
    variable.add_to(*message.mutable_envs());
  }
}

Json autoscaler_options_of(const proto::AutoscalerOptions& message, const FieldPath& path) {
  if (message.idletimeoutseconds() < 0) refuse(path / "idleTimeoutSeconds", "it is negative");
  Json options = JsonObject();
  set_if_any(options, {"idleTimeoutSeconds"}, message.idletimeoutseconds());
  set_if_any(options, {"upscalingMode"}, Json(message.upscalingmode()));
  set_if_any(options, {"image"}, Json(message.image()));
  set_if_any(options, {"imagePullPolicy"}, Json(checked_pull_policy(message.imagepullpolicy(), path)));
  set_if_any(options, {"volumeMounts"}, mounts_of(message.volumes(), path / "volumes"));
  add_autoscaler_variables(message.envs(), path / "envs", options);
  if (!message.cpu().empty() || !message.memory().empty()) {
    value_at(options, {"resources"}) =
        fixed_resources(message.cpu().empty() ? "500m" : message.cpu(),
                        message.memory().empty() ? "512Mi" : message.memory(), path);
  }
  return options;
}

void read_autoscaler_options(JsonView options, proto::AutoscalerOptions& message) {
  message.set_idletimeoutseconds(int32_in(options["idleTimeoutSeconds"]));
  message.set_upscalingmode(options["upscalingMode"].text());
  message.set_image(options["image"].text());
  message.set_imagepullpolicy(options["imagePullPolicy"].text());
  message.set_cpu(quantity_in(options["resources"]["limits"]["cpu"]));
  message.set_memory(quantity_in(options["resources"]["limits"]["memory"]));
  read_autoscaler_variables(options, message);
  read_mounts(options["volumeMounts"], *message.mutable_volumes());
}

/// The variables that KubeRay's API server gives every container of this name.
Variables built_in_variables(const std::string& container) {
  const Variable address{"MY_POD_IP", "status.podIP", From::FIELD};
  if (container == kHeadContainer) return {address};
  return {{"RAY_DISABLE_DOCKER_CPU_WARNING", "1"},
          {"TYPE", "worker"},
          {"CPU_REQUEST", "requests.cpu", From::RESOURCEFIELD, container},
          {"CPU_LIMITS", "limits.cpu", From::RESOURCEFIELD, container},
          {"MEMORY_REQUESTS", "requests.memory", From::RESOURCEFIELD, container},
          {"MEMORY_LIMITS", "limits.memory", From::RESOURCEFIELD, container},
          {"MY_POD_NAME", "metadata.name", From::FIELD},
          address};
}

Json security_context_of(const proto::SecurityContext& message) {
  const proto::Capabilities& capabilities = message.capabilities();
  Json context = JsonObject{{"capabilities", JsonObject()}};
  set_if_any(context, {"capabilities", "add"},
             to_json(Strings(capabilities.add().begin(), capabilities.add().end())));
  set_if_any(context, {"capabilities", "drop"},
             to_json(Strings(capabilities.drop().begin(), capabilities.drop().end())));
  if (message.has_privileged()) value_at(context, {"privileged"}) = message.privileged();
  return context;
}

void read_security_context(JsonView context, proto::SecurityContext& message) {
  for (const std::string& name : context["capabilities"]["add"].texts())
    message.mutable_capabilities()->add_add(name);
  for (const std::string& name : context["capabilities"]["drop"].texts())
    message.mutable_capabilities()->add_drop(name);
  if (context["privileged"].exists()) message.set_privileged(context["privileged"].is_true());
}

/// Checks labels and annotations now, or Kubernetes would accept the RayCluster and reject all its Pods.
void check_pod_metadata(const TextMap& labels, const TextMap& annotations, const FieldPath& path) {
  for (const auto& [key, value] : sorted(labels)) {
    if (!model::is_label_key(key)) refuse(path / "labels", fmt::format("{:?} cannot be a label's key", key));
    check_label_value(value, path / "labels" / key);
  }
  for (const auto& [key, value] : sorted(annotations)) {
    if (!model::is_label_key(to_lower(key)))
      refuse(path / "annotations", fmt::format("{:?} cannot be an annotation's key", key));
  }
}

template <class Group>
Json container_of(const Group& group, const char* name, const ClusterDefaults& defaults,
                  const FieldPath& path) {
  if (group.image().empty() && defaults.version.empty())
    refuse(path / "image",
           fmt::format("it is required, unless {} is given", (defaults.path / "version").text()));
  const Variables own = variables_in(group.environment(), path / "environment");
  for (const Variable& variable : overlaid(defaults.variables, own)) {
    if (variable.source && variable.text.empty())
      refuse(path / "environment" / "valuesFrom" / variable.name / "key", "it is required");
  }
  const std::string policy = checked_pull_policy(group.imagepullpolicy(), path);
  Json container =
      JsonObject{{"name", name},
                 {"image", group.image().empty() ? "rayproject/ray:" + defaults.version : group.image()},
                 {"imagePullPolicy", policy.empty() ? "IfNotPresent" : policy},
                 {"env", env_of(overlaid(overlaid(built_in_variables(name), defaults.variables), own))}};
  set_if_any(container, {"volumeMounts"}, mounts_of(group.volumes(), path / "volumes"));
  if (group.has_security_context())
    value_at(container, {"securityContext"}) = security_context_of(group.security_context());
  return container;
}

template <class Group>
Json group_of(const Group& group, Json container, const FieldPath& path) {
  check_name(group.compute_template(), path / "compute_template");
  check_pod_metadata(group.labels(), group.annotations(), path);
  Json json = JsonObject{{"rayStartParams", to_json(sorted(group.ray_start_params()))}};
  Json& pod = value_at(json, {"template"});
  value_at(pod, {"metadata", "annotations"}) = to_json(sorted(group.annotations()));
  value_at(pod, {"metadata", "annotations", kImageAnnotation}) = group.image();
  set_if_any(pod, {"metadata", "labels"}, to_json(sorted(group.labels())));
  array_at(pod, {"spec", "containers"}).push_back(std::move(container));
  set_if_any(pod, {"spec", "volumes"}, pod_volumes_of(group.volumes(), path / "volumes"));
  set_if_any(pod, {"spec", "serviceAccountName"}, Json(group.service_account()));
  if (!group.image_pull_secret().empty())
    array_at(pod, {"spec", "imagePullSecrets"}).emplace_back(JsonObject{{"name", group.image_pull_secret()}});
  return json;
}

Json head_of(const proto::HeadGroupSpec& head, const ClusterDefaults& defaults, const FieldPath& path) {
  require(!head.ray_start_params().empty(), path / "ray_start_params");
  const std::string& type = head.service_type();
  if (!type.empty() && type != "ClusterIP" && type != "NodePort" && type != "LoadBalancer")
    refuse(path / "service_type", fmt::format("{:?} is not ClusterIP, NodePort or LoadBalancer", type));
  Json container = container_of(head, kHeadContainer, defaults, path);
  const auto add_port = [&](const char* name, int64_t number) {
    array_at(container, {"ports"}).emplace_back(JsonObject{{"name", name}, {"containerPort", number}});
  };
  add_port("redis", layout::kGcsPort);
  add_port("head", layout::kClientPort);
  add_port("dashboard", layout::kDashboardPort);
  add_port("metrics", layout::kMetricsPort);
  if (defaults.serves) {
    add_port("dashboard-agent", layout::kAgentPort);
    add_port("serve", layout::kServePort);
  }
  Json json = group_of(head, std::move(container), path);
  set_if_any(json, {"serviceType"}, Json(type));
  set_if_any(json, {"enableIngress"}, head.enableingress());
  return json;
}

Json workers_of(const proto::WorkerGroupSpec& group, const ClusterDefaults& defaults, const FieldPath& path) {
  require(group.group_name(), path / "group_name");
  if (group.replicas() < 0) refuse(path / "replicas", "it is negative");
  if (group.min_replicas() < 0) refuse(path / "min_replicas", "it is negative");
  if (group.max_replicas() < std::max(1, group.min_replicas()))
    refuse(path / "max_replicas", fmt::format("it must be at least 1, and at least min_replicas, which is {}",
                                              group.min_replicas()));
  Json container = container_of(group, kWorkerContainer, defaults, path);
  array_at(container, {"ports"}).emplace_back(JsonObject{{"containerPort", 80}});
  value_at(container, {"lifecycle", "preStop", "exec", "command"}) = JsonArray{"/bin/sh", "-c", "ray stop"};
  Json json = group_of(group, std::move(container), path);
  value_at(json, {"groupName"}) = group.group_name();
  value_at(json, {"replicas"}) = group.replicas();
  value_at(json, {"minReplicas"}) = group.min_replicas();
  value_at(json, {"maxReplicas"}) = group.max_replicas();
  return json;
}

template <class Group>
void read_group(JsonView json, const char* container_name, Group& group) {
  const JsonView metadata = json["template"]["metadata"];
  const JsonView pod = json["template"]["spec"];
  const JsonView named = pod["containers"].item_with("name", container_name);
  const JsonView container = named.exists() ? named : pod["containers"][0];
  copy_texts(json["rayStartParams"], *group.mutable_ray_start_params());
  copy_texts(metadata["labels"], *group.mutable_labels());
  copy_texts(metadata["annotations"], *group.mutable_annotations());
  for (const char* hidden : {model::kComputeTemplateKey, kImageAnnotation})
    group.mutable_annotations()->erase(hidden);
  group.set_compute_template(metadata["annotations"][model::kComputeTemplateKey].text());
  group.set_image(metadata["annotations"][kImageAnnotation].text());
  if (container["imagePullPolicy"].text() == "Always") group.set_imagepullpolicy("Always");
  group.set_service_account(pod["serviceAccountName"].text());
  group.set_image_pull_secret(pod["imagePullSecrets"][0]["name"].text());
  read_volumes(container["volumeMounts"], pod["volumes"], *group.mutable_volumes());
  if (container["securityContext"].exists())
    read_security_context(container["securityContext"], *group.mutable_security_context());
  proto::EnvironmentVariables& environment = *group.mutable_environment();
  const Variables built_in = built_in_variables(container_name);
  for (const Json& entry : container["env"].items()) {
    if (const Variable variable = Variable::from(entry); std::ranges::count(built_in, variable) == 0)
      variable.add_to(environment);
  }
}

}  // namespace

Json cluster_spec_of(const proto::ClusterSpec& message, const ClusterDefaults& defaults) {
  const FieldPath path = defaults.path / "cluster_spec";
  require(message.has_head_group_spec(), path / "head_group_spec");
  Json spec =
      JsonObject{{"headGroupSpec", head_of(message.head_group_spec(), defaults, path / "head_group_spec")}};
  SizeBudget budget;
  for (const proto::WorkerGroupSpec& group : message.worker_group_spec()) {
    JsonArray& groups = array_at(spec, {"workerGroupSpecs"});
    groups.push_back(workers_of(group, defaults, path / "worker_group_spec" / groups.size()));
    budget.spend_on(groups.back());
  }
  set_if_any(spec, {"rayVersion"}, Json(defaults.version));
  set_if_any(spec, {"headServiceAnnotations"}, to_json(sorted(message.headserviceannotations())));
  set_if_any(spec, {"enableInTreeAutoscaling"}, message.enableintreeautoscaling());
  if (message.enableintreeautoscaling() && message.has_autoscaleroptions())
    value_at(spec, {"autoscalerOptions"}) =
        autoscaler_options_of(message.autoscaleroptions(), path / "autoscalerOptions");
  return spec;
}

const Strings& cluster_spec_fields() {
  static const Strings kFields = {"headGroupSpec",          "workerGroupSpecs",        "rayVersion",
                                  "headServiceAnnotations", "enableInTreeAutoscaling", "autoscalerOptions"};
  return kFields;
}

void read_cluster_spec(JsonView spec, proto::ClusterSpec& message) {
  proto::HeadGroupSpec& head = *message.mutable_head_group_spec();
  read_group(spec["headGroupSpec"], kHeadContainer, head);
  head.set_service_type(spec["headGroupSpec"]["serviceType"].text());
  head.set_enableingress(spec["headGroupSpec"]["enableIngress"].is_true());
  for (const JsonView json : spec["workerGroupSpecs"].items()) {
    proto::WorkerGroupSpec& group = *message.add_worker_group_spec();
    read_group(json, kWorkerContainer, group);
    group.set_group_name(json["groupName"].text());
    group.set_replicas(int32_in(json["replicas"]));
    group.set_min_replicas(int32_in(json["minReplicas"]));
    group.set_max_replicas(int32_in(json["maxReplicas"]));
  }
  copy_texts(spec["headServiceAnnotations"], *message.mutable_headserviceannotations());
  message.set_enableintreeautoscaling(spec["enableInTreeAutoscaling"].is_true());
  if (spec["autoscalerOptions"].exists())
    read_autoscaler_options(spec["autoscalerOptions"], *message.mutable_autoscaleroptions());
}

}  // namespace helio::server
