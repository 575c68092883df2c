#include "render/pod/fingerprint.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/encoding.h"
#include "base/kubernetes/quantity.h"
#include "model/annotations.h"
#include "render/names.h"

namespace helio::render {
namespace {

constexpr size_t kHashBytes = 8;

/// The booleans and numbers of Pods and Services for which Go cannot tell zero from absent.
bool is_dropped_when_zero(std::string_view key) {
  static const std::set<std::string_view> keys = {"failureThreshold",
                                                  "healthCheckNodePort",
                                                  "hostIPC",
                                                  "hostNetwork",
                                                  "hostPID",
                                                  "hostPort",
                                                  "initialDelaySeconds",
                                                  "nodePort",
                                                  "partition",
                                                  "periodSeconds",
                                                  "publishNotReadyAddresses",
                                                  "readOnly",
                                                  "stdin",
                                                  "stdinOnce",
                                                  "successThreshold",
                                                  "targetPort",
                                                  "timeoutSeconds",
                                                  "tty"};
  return keys.contains(key);
}

std::string canonical_scalar(const Json& value, std::string_view key, std::string_view parent_key) {
  if (parent_key == "limits" || parent_key == "requests" || key == "sizeLimit" || key == "divisor") {
    const std::optional<Quantity> amount = Quantity::from(value);
    if (amount) return amount->is_zero() && key == "divisor" ? "" : fmt::format("{}", amount->to_double());
  }
  // In a map, such as a node selector, the key says something even if its value is empty.
  const bool in_map = parent_key == "labels" || parent_key == "annotations" || parent_key == "nodeSelector";
  const bool is_default = (value == "" && !in_map) || (key == "protocol" && value == "TCP") ||
                          ((value == false || value == 0) && is_dropped_when_zero(key));
  return value.is_null() || is_default ? "" : to_json_text(value);
}

/// One text for all the ways in which Go clients and either project's CRDs may store the same spec: they add
/// and drop empty values, fill in the default protocol, and rewrite quantities. Empty if `value` says
/// nothing.
std::string canonical(const Json& value, std::string_view key = "", std::string_view parent_key = "") {
  Strings parts;
  if (value.is_object()) {
    for (const auto& member : value.get_object()) {
      const std::string text = canonical(member.value(), member.key(), key);
      if (!text.empty()) parts.push_back(fmt::format("{}:{}", std::string_view(member.key()), text));
    }
    std::ranges::sort(parts);
    return parts.empty() ? "" : "{" + join(parts, ",") + "}";
  }
  if (value.is_array()) {
    for (const Json& item : value.get_array()) parts.push_back(canonical(item));
    return parts.empty() ? "" : "[" + join(parts, ",") + "]";
  }
  return canonical_scalar(value, key, parent_key);
}

std::string hash_of(const Json& value) {
  return to_hex(Sha1().add(canonical(value)).digest().substr(0, kHashBytes));
}

void erase(Json& value, JsonPath path, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) object_at(value, path).erase(key);
}

}  // namespace

std::string template_hash(const model::RayCluster& cluster, const model::GroupSpec& group) {
  const model::ClusterSpec& spec = cluster.spec;
  Json inputs = JsonObject{{"template", group.pod_template},
                           {"rayStartParams", to_json(group.ray_start_params)},
                           {"resources", to_json(group.resources)},
                           {"labels", to_json(group.labels)},
                           {"faultTolerant", model::is_fault_tolerant(spec, cluster.meta.annotations)}};
  if (spec.auth.token) value_at(inputs, {"authOptions"}) = spec["authOptions"].json();
  if (!group.is_head) {
    if (group.hosts > 1) value_at(inputs, {"numOfHosts"}) = group.hosts;
    value_at(inputs, {"headService"}) = head_service_name(cluster);
    value_at(inputs, {"headPort"}) = lookup(spec.head.ray_start_params, "port");
    return hash_of(inputs);
  }
  value_at(inputs, {"gcsFaultToleranceOptions"}) = spec["gcsFaultToleranceOptions"].json();
  if (spec.autoscaling) {
    value_at(inputs, {"autoscaling"}) = true;
    value_at(inputs, {"autoscalerOptions"}) = spec["autoscalerOptions"].members();
    // The running autoscaler reads these from the RayCluster.
    erase(inputs, {"autoscalerOptions"}, {"idleTimeoutSeconds", "upscalingMode"});
  }
  return hash_of(inputs);
}

std::string recreate_hash(const model::ClusterSpec& spec) {
  Json inputs = spec.json;
  erase(inputs, {}, {"upgradeStrategy", "suspend"});
  // Kueue edits these as it admits a cluster.
  const auto erase_admission = [](Json& group) {
    erase(group, {"template", "spec"}, {"tolerations", "schedulingGates"});
  };
  erase_admission(value_at(inputs, {"headGroupSpec"}));
  for (Json& group : array_at(inputs, {"workerGroupSpecs"})) {
    erase(group, {}, {"replicas", "minReplicas", "maxReplicas", "scaleStrategy", "suspend", "priority"});
    if (JsonView(group)["numOfHosts"].integer() == 1) erase(group, {}, {"numOfHosts"});
    erase_admission(group);
  }
  return hash_of(inputs);
}

std::string spec_hash(JsonView spec) { return hash_of(spec.json()); }

StringMap fingerprints(const model::RayCluster& cluster, const model::GroupSpec& group) {
  StringMap annotations = {{annotation::kTemplateHash, template_hash(cluster, group)}};
  if (group.is_head)
    annotations.insert({{kRecreateHash, recreate_hash(cluster.spec)}, {kHashVersion, kOwnHashVersion}});
  return annotations;
}

}  // namespace helio::render
