#include <set>

#include <fmt/format.h>

#include "base/kubernetes/quantity.h"
#include "model/annotation_reader.h"
#include "model/annotations.h"
#include "model/cluster/options.h"
#include "model/cluster/ray_version.h"
#include "model/cluster/tpu.h"
#include "model/name_rules.h"
#include "model/validate.h"

namespace helio::model {
namespace {

constexpr std::string_view kAutoscalerV2Variable = "RAY_enable_autoscaler_v2";

/// Whether `rayVersion` or the image says that Ray has at least this version.
bool may_run_ray(const ClusterSpec& spec, int major, int minor) {
  return ray_version_at_least(spec.ray_version, major, minor) || spec.runs_ray_at_least(major, minor);
}

void check_container_resources(const GroupSpec& group, Problems& problems) {
  const JsonView containers = JsonView(group.pod_template)["spec"]["containers"];
  for (size_t i = 0; i < containers.items().size(); ++i) {
    const JsonView resources = containers[i]["resources"];
    const FieldPath path = group.path / "template" / "spec" / "containers" / i / "resources";
    for (const std::string_view side : {"requests", "limits"}) {
      for (const auto& member : resources[side].members()) {
        const Quantity amount = Quantity::from(member.value()).value_or(Quantity());
        const auto limit = Quantity::from(resources["limits"][member.key()]);
        if (amount.is_negative()) {
          problems.error(path / side / member.key(), "is negative");
        } else if (limit && amount > *limit) {
          problems.error(path / side / member.key(),
                         fmt::format("{} is more than its limit, {}", amount.text(), limit->text()),
                         "raise the limit or lower the request");
        }
      }
    }
  }
}

void check_ray_resources(const GroupSpec& group, Problems& problems) {
  for (const auto& [name, amount] : group.resources) {
    if (!Quantity::parse(amount)) {
      problems.warn("ignored-field", group.path / "resources" / name,
                    fmt::format("{:?} is not a quantity, so it is left out", amount));
    }
  }
  for (const std::string_view param : {"num-cpus", "num-gpus", "memory", "resources"}) {
    if (!group.resources.empty() && group.ray_start_params.contains(param)) {
      problems.error(group.path / "rayStartParams" / param, "cannot be combined with the group's resources",
                     "move it there");
    }
  }
}

void check_labels(const GroupSpec& group, Problems& problems) {
  if (group.ray_start_params.contains("labels")) {
    problems.error(group.path / "rayStartParams" / "labels", "is not supported", "use the group's labels");
  }
  for (const auto& [key, value] : group.labels) {
    if (!is_label_key(key) || !is_label_value(value)) {
      problems.error(group.path / "labels" / key, "is not a valid label",
                     "use at most 63 letters, digits, dashes, dots and underscores");
    }
  }
}

void check_group(const GroupSpec& group, Problems& problems) {
  if (!group.ray_container().exists()) {
    problems.error(group.path / "template" / "spec" / "containers", "needs a container to run Ray in",
                   "add one");
  }
  for (const auto& [param, value] : group.ray_start_params) {
    if (param.starts_with('-')) {
      problems.error(group.path / "rayStartParams" / param, "starts with a dash",
                     "leave out the leading dashes");
    }
  }
  check_container_resources(group, problems);
  check_ray_resources(group, problems);
  check_labels(group, problems);
}

void check_counts(const GroupSpec& group, JsonView written, Problems& problems) {
  for (const std::string_view field : {"minReplicas", "maxReplicas", "numOfHosts"}) {
    if (written[field].integer().value_or(0) < 0) problems.error(group.path / field, "is negative");
  }
  if (group.min_replicas > group.max_replicas) {
    problems.error(group.path / "minReplicas",
                   fmt::format("{} is more than maxReplicas, {}", group.min_replicas, group.max_replicas),
                   "lower it or raise maxReplicas");
  } else if (!group.suspended && group.replicas != 0 && group.replicas != group.desired_replicas()) {
    problems.warn("replicas-out-of-bounds", group.path / "replicas",
                  fmt::format("{} is outside minReplicas and maxReplicas, so {} will run", group.replicas,
                              group.desired_replicas()));
  }
}

void check_autoscaled_group(const ClusterSpec& spec, const GroupSpec& group, JsonView written, bool is_v2,
                            Problems& problems) {
  if (spec.autoscaling && group.suspended) {
    problems.error(group.path / "suspend", "cannot be combined with enableInTreeAutoscaling");
  }
  if (written["idleTimeoutSeconds"].integer().value_or(0) < 0) {
    problems.error(group.path / "idleTimeoutSeconds", "is negative");
  }
  const bool has_priority = written["priority"].integer().value_or(0) != 0;
  if (!is_v2 && (has_priority || written["idleTimeoutSeconds"].exists())) {
    problems.error(group.path / (has_priority ? "priority" : "idleTimeoutSeconds"), "needs autoscaler v2",
                   "set autoscalerOptions.version to v2");
  } else if (has_priority && !may_run_ray(spec, 2, 56)) {
    problems.error(group.path / "priority", "needs rayVersion 2.56.0 or later");
  }
}

void check_idle_termination(const ClusterSpec& spec, bool is_v2, Problems& problems) {
  if (!spec["idleTerminationOptions"].exists()) return;
  const FieldPath path = spec.path / "idleTerminationOptions";
  if (!spec.autoscaling || !is_v2) {
    problems.error(path, "needs autoscaler v2",
                   "set enableInTreeAutoscaling and autoscalerOptions.version, or use the annotation "
                   "heliostat.dev/idle-timeout");
  }
  check_ray_version(spec, path, "", 60, problems);
}

void check_label_refs(const ClusterSpec& spec, const GroupSpec& group, JsonView refs, Problems& problems) {
  if (refs.items().empty()) return;
  const FieldPath path = group.path / "labelRefs";
  check_ray_version(spec, path, "", 45, problems);
  if (group.ray_start_params.contains("labels-file"))
    problems.error(path, "cannot be combined with labels-file in rayStartParams");
  const std::string command = join(group.ray_container()["command"].texts(), " ") + " " +
                              join(group.ray_container()["args"].texts(), " ");
  if (contains(command, "ray start"))
    problems.error(path, "cannot reach a ray start command of your own",
                   "run $KUBERAY_GEN_RAY_START_CMD instead");
  std::set<std::string> names;
  for (size_t i = 0; i < refs.items().size(); ++i) {
    const std::string key = node_label_in(refs[i]);
    const std::string name = refs[i]["name"].text_or(key);
    if (!is_label_key(key)) {
      problems.error(path / i / "valueFrom" / "nodeRef" / "fieldPath", "does not name a label",
                     "write metadata.labels['KEY']");
    } else if (!is_label_key(name)) {
      problems.error(path / i / "name", "is not a valid label key");
    } else if (!names.insert(name).second || group.labels.contains(name)) {
      problems.error(path / i, fmt::format("sets {}, which the group has already", name),
                     "remove one of the two");
    }
  }
}

void check_autoscaler(const ClusterSpec& spec, Problems& problems) {
  const FieldPath options = spec.path / "autoscalerOptions";
  const JsonView variable = spec.head.ray_container()["env"].item_with("name", kAutoscalerV2Variable);
  const bool v2_by_variable = variable["value"].text() == "1" || variable["value"].text() == "true";
  if (spec.autoscaling && variable.exists() && !spec.autoscaler_version.empty()) {
    problems.error(options / "version", fmt::format("is also set by the head's {}", kAutoscalerV2Variable),
                   "remove the variable");
  }
  if (v2_by_variable && !spec.autoscaling) {
    problems.error(spec.head.ray_container_path() / "env",
                   fmt::format("{} needs enableInTreeAutoscaling", kAutoscalerV2Variable));
  }
  if (spec["autoscalerOptions"]["idleTimeoutSeconds"].integer().value_or(0) < 0) {
    problems.error(options / "idleTimeoutSeconds", "is negative");
  }
  if (spec["autoscalerOptions"]["env"].item_with("name", "KUBERAY_GEN_AUTOSCALER_START_CMD").exists()) {
    problems.error(options / "env", "KUBERAY_GEN_AUTOSCALER_START_CMD is set by the operator", "remove it");
  }
  for (const GroupSpec* group : spec.groups()) {
    const std::string policy = JsonView(group->pod_template)["spec"]["restartPolicy"].text_or("Never");
    if (spec.autoscaling && spec.autoscaler_version == "v2" && policy != "Never" &&
        !spec.runs_ray_at_least(2, 56)) {
      problems.error(group->path / "template" / "spec" / "restartPolicy",
                     "must be Never under autoscaler v2 before Ray 2.56");
    }
  }
  for (size_t i = 0; i < spec.workers.size(); ++i) {
    check_autoscaled_group(spec, spec.workers[i], spec["workerGroupSpecs"][i],
                           spec.autoscaler_version == "v2" || v2_by_variable, problems);
  }
  check_idle_termination(spec, spec.autoscaler_version == "v2" || v2_by_variable, problems);
}

void check_auth(const ClusterSpec& spec, Problems& problems) {
  const FieldPath options = spec.path / "authOptions";
  if (spec["authOptions"].exists() && !spec["authOptions"]["mode"].exists() &&
      !spec.has_ray_that_defaults_to_tokens()) {
    problems.warn("auth-off", options, "has no mode, so authentication is off", "set mode to token");
  }
  if (spec.auth.token && !may_run_ray(spec, 2, 52)) {
    problems.error(options / "mode", "token needs rayVersion 2.52.0 or later", "set rayVersion");
  }
  if (!spec.auth.verified_by_kubernetes) return;
  const FieldPath path = options / "enableK8sTokenAuth";
  if (!spec.auth.token) problems.error(path, "needs mode token");
  if (!spec.auth.secret_name.empty()) problems.error(path, "cannot be combined with secretName");
  if (!may_run_ray(spec, 2, 55)) problems.error(path, "needs rayVersion 2.55.0 or later");
}

}  // namespace

void check_ray_version(const ClusterSpec& spec, const FieldPath& path, std::string_view subject, int minor,
                       Problems& problems) {
  if (spec.runs_ray_at_least(2, minor)) return;
  const std::string needs = fmt::format("{}needs Ray 2.{} or later", subject, minor);
  if (!spec.has_known_ray()) {
    problems.warn("version-mismatch", path, needs + ", and nothing says which Ray the image has",
                  "set rayVersion");
    return;
  }
  const std::string tagged = ray_version_of_image(spec.head.ray_container()["image"].text());
  problems.error(
      path,
      fmt::format("{}, and {} {}", needs, tagged.empty() ? "rayVersion is" : "the head's image has",
                  tagged.empty() ? abbreviate(spec.ray_version, 100) : tagged),
      "use a newer Ray");
}

void check_left_to_operator(JsonView container, const FieldPath& path, const Reserved& reserved,
                            Problems& problems) {
  for (const std::string& variable : reserved.variables) {
    if (container["env"].item_with("name", variable).exists())
      problems.error(path / "env",
                     fmt::format("{} is set by the operator for {}", variable, reserved.feature),
                     "remove it");
  }
  const JsonView mounts = container["volumeMounts"];
  if (mounts.item_with("name", reserved.volume).exists() ||
      mounts.item_with("mountPath", reserved.folder).exists())
    problems.error(path / "volumeMounts",
                   fmt::format("the operator mounts {} at {} for {}", reserved.volume, reserved.folder,
                               reserved.feature),
                   "use another name and path");
}

void check_free_volume_name(const GroupSpec& group, std::string_view volume, std::string_view feature,
                            Problems& problems) {
  if (JsonView(group.pod_template)["spec"]["volumes"].item_with("name", volume).exists())
    problems.error(group.path / "template" / "spec" / "volumes",
                   fmt::format("the operator adds the volume {} for {}", volume, feature),
                   "use another name");
}

FieldPath head_service_name_path(const ClusterSpec& spec) {
  return spec.head.path / "headService" / "metadata" / "name";
}

void check_head_service_name(const ClusterSpec& spec, const std::string& name, Problems& problems) {
  // Only a DNS label is required: whether it may start with a digit depends on the Kubernetes version.
  if (name.empty() || is_dns_label(name)) return;
  problems.error(head_service_name_path(spec), fmt::format("{:?} is not a Service's name", name),
                 "use lower-case letters, digits and dashes");
}

void check_group_names(const ClusterSpec& spec, Problems& problems) {
  std::set<std::string> seen;
  for (const GroupSpec& group : spec.workers) {
    if (!is_label_value(group.name) || !is_dns_subdomain(to_lower(group.name))) {
      problems.error(group.path / "groupName", fmt::format("{:?} cannot be part of a Pod's name", group.name),
                     "use at most 63 letters, digits and dashes");
    } else if (!seen.insert(group.name).second) {
      problems.error(group.path / "groupName", fmt::format("another group is also called {}", group.name),
                     "rename one of them");
    }
  }
}

void check_cluster_spec(const ClusterSpec& spec, Problems& problems) {
  for (const GroupSpec* group : spec.groups()) check_group(*group, problems);
  for (size_t i = 0; i < spec.workers.size(); ++i)
    check_label_refs(spec, spec.workers[i], spec["workerGroupSpecs"][i]["labelRefs"], problems);
  problems.file_under("group");
  for (size_t i = 0; i < spec.workers.size(); ++i) {
    check_counts(spec.workers[i], spec["workerGroupSpecs"][i], problems);
  }
  problems.file_under("counts");
  check_group_names(spec, problems);
  check_head_service_name(spec, spec["headGroupSpec"]["headService"]["metadata"]["name"].text(), problems);
  problems.file_under("name");
  check_autoscaler(spec, problems);
  problems.file_under("autoscaler");
  check_auth(spec, problems);
  problems.file_under("auth");
  check_network_policy(spec, problems);
  problems.file_under("network-policy");
  check_tls(spec, problems);
  problems.file_under("tls");
  check_tpus(spec, Severity::kWarning, problems);
  problems.file_under("tpu");
}

void check_child_cluster_spec(const ClusterSpec& spec, std::string_view parent_kind, Problems& problems) {
  // Collected separately, so that the parent's problems are not filed under the cluster's lint rules.
  Problems own;
  check_cluster_spec(spec, own);
  problems.append(own);
  const std::string cause = fmt::format("cannot be used under a {}", parent_kind);
  if (spec.auth.verified_by_kubernetes)
    problems.error(spec.path / "authOptions" / "enableK8sTokenAuth", cause);
  if (spec["upgradeStrategy"]["type"].text_or("None") != "None")
    problems.error(spec.path / "upgradeStrategy", cause, "remove it");
  // Ray counts neither Serve nor a job that has yet to connect as use.
  if (spec["idleTerminationOptions"].exists())
    problems.error(spec.path / "idleTerminationOptions", cause, "remove it");
  if (spec["idleSuspend"].is_true()) problems.error(spec.path / "idleSuspend", cause, "remove it");
}

namespace {

void check_fallback(const ClusterSpec& spec, const std::string& name, Strings chain, Problems& problems) {
  const FieldPath path = annotation_path(annotation::kFallback);
  Strings names;
  for (const GroupSpec& group : spec.workers) names.push_back(group.name);
  chain.insert(chain.begin(), name);
  for (const std::string& next : chain) {
    const GroupSpec* group = spec.find_group(next);
    if (group == nullptr) {
      const std::optional<std::string> guess = closest_word(next, names);
      problems.error(path, fmt::format("names {:?}, which is not a worker group", abbreviate(next, 100)),
                     guess ? fmt::format("did you mean {}?", *guess) : "");
    } else if (std::ranges::count(chain, next) > 1) {
      problems.error(path, fmt::format("has {} twice in one rule", next));
    } else if (TpuRequest::of(*group)) {
      problems.error(path,
                     fmt::format("names {}, but a group with TPUs cannot take part in a fallback", next));
    } else if (group->hosts != spec.find_group(name)->hosts) {
      problems.error(path, fmt::format("names {} and {}, which differ in numOfHosts", name, next));
    } else {
      if (next != name && group->max_replicas <= group->min_replicas)
        problems.warn("ignored-field", path,
                      fmt::format("names {}, which has no room for more replicas", next),
                      "raise its maxReplicas");
      continue;
    }
    return;
  }
}

}  // namespace

void check_cluster_annotations(const ClusterSpec& spec, const StringMap& annotations, Problems& problems) {
  check_fault_tolerance(spec, annotations, problems);
  const ClusterOptions options = ClusterOptions::from(annotations, problems);
  for (const auto& [group, chain] : options.fallback) check_fallback(spec, group, chain, problems);
  if (options.rolling_update && spec.recreates_on_edit()) {
    problems.error(spec.path / "upgradeStrategy", "Recreate cannot be combined with a rolling update",
                   "remove one of the two");
  }
}

}  // namespace helio::model
