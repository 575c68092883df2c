#include "render/pod/fingerprint.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/encoding.h"
#include "base/kubernetes/quantity.h"
#include "model/annotations.h"
#include "render/names.h"

namespace helio::render {
namespace {

constexpr size_t kHashBytes = 8;

/// Whether Go clients omit this boolean or number field of a Pod or Service when it is zero.
bool is_dropped_when_zero(std::string_view key) {
  return is_one_of(
      key, {"failureThreshold", "healthCheckNodePort", "hostIPC", "hostNetwork", "hostPID", "hostPort",
            "initialDelaySeconds", "nodePort", "partition", "periodSeconds", "publishNotReadyAddresses",
            "readOnly", "stdin", "stdinOnce", "successThreshold", "targetPort", "timeoutSeconds", "tty"});
}

std::string canonical_scalar(const Json& value, std::string_view key, std::string_view parent_key) {
  if (parent_key == "limits" || parent_key == "requests" || key == "sizeLimit" || key == "divisor") {
    const std::optional<Quantity> amount = Quantity::from(value);
    if (amount) return amount->is_zero() && key == "divisor" ? "" : fmt::format("{}", amount->to_double());
  }
  // In a map such as a node selector, a key with an empty value is still meaningful.
  const bool in_map = parent_key == "labels" || parent_key == "annotations" || parent_key == "nodeSelector";
  const bool is_default = (value == "" && !in_map) || (key == "protocol" && value == "TCP") ||
                          ((value == false || value == 0) && is_dropped_when_zero(key));
  return value.is_null() || is_default ? "" : to_json_text(value);
}

/// A canonical text for `value`, the same however a Go client or our or KubeRay's CRD stored it: those add
/// and drop empty values, default the protocol, and rewrite quantities. Returns "" if `value` holds only
/// empty or default values.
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

/// These describe the claim or are only stored, so no Pod depends on them.
void erase_claim_settings(Json& spec) {
  erase(spec, {"gcsFaultToleranceOptions"}, {"activePassiveHeadOptions"});
  erase(spec, {"gcsFaultToleranceOptions", "storage"},
        {"deletionPolicy", "size", "storageClassName", "accessModes"});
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
  if (spec.uses_tls()) value_at(inputs, {"tls"}) = true;
  if (!group.is_head) {
    value_at(inputs, {"labelRefs"}) = to_json(group.node_labels);
    if (group.hosts > 1) value_at(inputs, {"numOfHosts"}) = group.hosts;
    value_at(inputs, {"headService"}) = head_service_name(cluster);
    value_at(inputs, {"headPort"}) = lookup(spec.head.ray_start_params, "port");
    return hash_of(inputs);
  }
  value_at(inputs, {"gcsFaultToleranceOptions"}) = spec["gcsFaultToleranceOptions"].json();
  erase_claim_settings(inputs);
  if (spec.autoscaling) {
    value_at(inputs, {"autoscaling"}) = true;
    value_at(inputs, {"autoscalerOptions"}) = spec["autoscalerOptions"].members();
    // These need no restart: the running autoscaler reads them from the RayCluster.
    erase(inputs, {"autoscalerOptions"}, {"idleTimeoutSeconds", "upscalingMode"});
  }
  return hash_of(inputs);
}

std::string cluster_hash(Json inputs) {
  erase(inputs, {}, {"upgradeStrategy", "suspend", "idleSuspend", "idleTerminationOptions", "networkPolicy"});
  // Ignore the fields that Kueue edits when it admits a cluster.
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

std::string recreate_hash(const model::ClusterSpec& spec) {
  Json inputs = spec.json;
  erase_claim_settings(inputs);
  return cluster_hash(std::move(inputs));
}

std::string spec_hash(JsonView spec) {
  Json inputs = spec.json();
  // In a policy's rule, an empty selector is not the same as none.
  if (spec["networkPolicy"].exists())
    value_at(inputs, {"networkPolicy"}) = parse_json(
        replace_all(to_json_text(spec["networkPolicy"].json()), R"(Selector":{})", R"(Selector":"any")"));
  return hash_of(inputs);
}

StringMap fingerprints(const model::RayCluster& cluster, const model::GroupSpec& group) {
  StringMap annotations = {{annotation::kTemplateHash, template_hash(cluster, group)}};
  if (group.is_head)
    annotations.insert({{kRecreateHash, recreate_hash(cluster.spec)}, {kHashVersion, kOwnHashVersion}});
  return annotations;
}

}  // namespace helio::render
