#include "render/pod/tpu.h"

#include <algorithm>

#include "layout/service_names.h"
#include "model/annotations.h"
#include "render/labels.h"
#include "render/object.h"
#include "render/pod/container.h"

namespace helio::render {
namespace {

constexpr const char* kRequired = "requiredDuringSchedulingIgnoredDuringExecution";

/// Whether an existing value is only a placeholder to be overwritten, like those that GKE gives every Pod.
bool is_placeholder(const std::string& name, JsonView entry, int64_t position) {
  const std::string value = entry["value"].text();
  if (value.empty()) return !entry["valueFrom"].exists();
  return (name == "TPU_WORKER_ID" && value == std::to_string(position)) ||
         (name == "TPU_WORKER_HOSTNAMES" && value == "localhost") ||
         (name == "TPU_PROCESS_ADDRESSES" && contains(value, "localhost"));
}

void give(Json& container, const std::string& name, const std::string& value, int64_t position) {
  default_env(container, {{"name", name}, {"value", value}});
  for (Json& entry : array_at(container, {"env"})) {
    if (JsonView(entry)["name"].text() == name && is_placeholder(name, entry, position))
      value_at(entry, {"value"}) = value;
  }
}

JsonObject expression(std::string_view key, std::string_view relation, const Strings& values = {}) {
  JsonObject json{{"key", key}, {"operator", relation}};
  if (!values.empty()) json["values"] = to_json(values);
  return json;
}

Json pool_term(std::initializer_list<JsonObject> expressions, const Strings& but_namespaces = {}) {
  Json term = JsonObject{{"topologyKey", "cloud.google.com/gke-nodepool"}};
  for (const JsonObject& one : expressions)
    array_at(term, {"labelSelector", "matchExpressions"}).emplace_back(one);
  if (!but_namespaces.empty()) {
    // Add Exists: the scheduler also tests an empty label set, where NotIn alone would match any namespace.
    constexpr std::string_view kName = "kubernetes.io/metadata.name";
    array_at(term, {"namespaceSelector", "matchExpressions"}) = {expression(kName, "NotIn", but_namespaces),
                                                                 expression(kName, "Exists")};
  }
  return term;
}

/// An anti-affinity term against slices in other namespaces, even those of a cluster with the same name.
Json foreign_slices_term(JsonView pod) {
  return pool_term({expression(kSliceLabel, "Exists")}, {"kube-system", pod["metadata"]["namespace"].text()});
}

void add_affinity(Json& pod, const layout::TpuHost& host) {
  const JsonView labels = JsonView(pod)["metadata"]["labels"];
  const std::string key = labels[label::kReplicaName].exists() && labels[label::kHostIndex].exists()
                              ? label::kReplicaName
                              : kSliceLabel;
  const Strings slice = {labels[key].text()};
  const Strings cluster = {host.cluster};
  const Json foreign = foreign_slices_term(pod);
  array_at(pod, {"spec", "affinity", "podAffinity", kRequired})
      .push_back(pool_term({expression(key, "In", slice), expression(label::kCluster, "In", cluster)}));
  JsonArray& apart = array_at(pod, {"spec", "affinity", "podAntiAffinity", kRequired});
  apart.push_back(pool_term({expression(key, "NotIn", slice), expression(label::kCluster, "In", cluster)}));
  apart.push_back(
      pool_term({expression(label::kCluster, "NotIn", cluster), expression(key, "Exists")}, {"kube-system"}));
  apart.push_back(foreign);
}

std::optional<int64_t> number_after(const std::string& prefix, const std::string& text) {
  const int64_t number =
      text.starts_with(prefix) ? parse_integer(text.substr(prefix.size())).value_or(-1) : -1;
  return number >= 0 && number <= INT32_MAX ? std::optional(number) : std::nullopt;
}

}  // namespace

void add_tpu_identity(Json& pod, const layout::TpuHost& host, const model::TpuRequest& request) {
  set_labels(pod, {{kSliceLabel, host.slice_name()}});
  set_annotations(pod, {{annotation::kTpuIdentity, host.host_name()}});
  bool is_addressed = host.hosts > 1;
  for (int64_t position = 0; position < std::ssize(request.containers); ++position) {
    Json& container =
        array_at(pod, {"spec", "containers"}).at(request.containers.at(static_cast<size_t>(position)));
    const bool is_multislice = JsonView(container)["env"].item_with("name", model::kSliceCount).exists();
    is_addressed = is_addressed || is_multislice;
    for (const auto& [name, value] : layout::tpu_variables(host, request, position, is_multislice))
      give(container, name, value, position);
    default_env(container,
                {{"name", "TPU_DEVICE_PLUGIN_HOST_IP"},
                 {"valueFrom", JsonObject{{"fieldRef", JsonObject{{"fieldPath", "status.hostIP"}}}}}});
    give(container, "TPU_DEVICE_PLUGIN_ADDR", "$(TPU_DEVICE_PLUGIN_HOST_IP):2112", position);
  }
  if (is_addressed) {
    value_at(pod, {"spec", "hostname"}) = host.host_name();
    value_at(pod, {"spec", "subdomain"}) = host.domain();
  }
  // No topology means that this is not GKE, where no node would have the node pool label.
  if (host.hosts > 1 && !request.topology.empty()) add_affinity(pod, host);
}

bool has_lost_tpu_identity(JsonView pod) {
  const JsonView spec = pod["spec"];
  const std::optional<model::TpuRequest> request = model::TpuRequest::of(spec);
  if (!pod["metadata"]["annotations"][annotation::kTpuIdentity].exists() || !request || request->hosts() == 1)
    return false;
  const JsonArray& apart = spec["affinity"]["podAntiAffinity"][kRequired].items();
  return spec["subdomain"].text() !=
             pod["metadata"]["labels"][label::kCluster].text() + layout::kHeadlessServiceSuffix ||
         std::ranges::find(apart, foreign_slices_term(pod)) == apart.end();
}

std::optional<TpuPlace> told_tpu_place(JsonView pod, const model::TpuRequest& request) {
  const JsonView labels = pod["metadata"]["labels"];
  const std::string prefix = labels[label::kGroup].text() + "-";
  const JsonView variables = pod["spec"]["containers"][request.containers.front()]["env"];
  std::optional<int64_t> slice =
      number_after(prefix, variables.item_with("name", "TPU_NAME")["value"].text());
  if (!slice) slice = number_after(prefix, labels[kSliceLabel].text());
  if (!slice) return std::nullopt;
  return TpuPlace{
      *slice,
      number_after(prefix + std::to_string(*slice) + "-", pod["spec"]["hostname"].text()).value_or(0)};
}

}  // namespace helio::render
