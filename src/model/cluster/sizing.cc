#include "model/cluster/sizing.h"

#include <algorithm>

#include "base/error.h"
#include "base/kubernetes/quantity.h"
#include "model/cluster/tpu.h"
#include "model/name_rules.h"

namespace helio::model {
namespace {

void check_amount(const std::string& text, std::string_view place, bool is_count) {
  const std::optional<Quantity> amount = Quantity::parse(text.empty() ? "0" : text);
  if (amount && !amount->is_negative() &&
      (!is_count || *amount == Quantity::parse(std::to_string(amount->rounded_up()))))
    return;
  throw Error("{}: {:?} is not {}", place, text,
              is_count ? "a whole number from 0" : "an amount such as 2, 500m or 4Gi");
}

Json container(const NodeSizing& node, const ClusterSizing& cluster, std::string_view name) {
  StringMap amounts = node.extended_resources;
  amounts.insert({{"cpu", node.cpu},
                  {"memory", node.memory},
                  {"ephemeral-storage", node.ephemeral_storage},
                  {"nvidia.com/gpu", node.gpu},
                  {kTpuResource, node.tpu}});
  const std::string official = fmt::format("rayproject/ray:{}{}{}", cluster.version(),
                                           cluster.python.empty() ? "" : "-", cluster.python);
  Json json = JsonObject{{"name", name}, {"image", cluster.image.empty() ? official : cluster.image}};
  // The official image does not run as root. Another image may, so it is restricted only where it must be.
  if (cluster.image.empty()) value_at(json, {"securityContext"}) = restricted_security_context();
  for (const auto& [resource, text] : amounts) {
    const Quantity amount = Quantity::parse(text).value_or(Quantity());
    if (amount.is_zero()) continue;
    value_at(json, {"resources", "requests", resource}) = amount.text();
    value_at(json, {"resources", "limits", resource}) = amount.text();
  }
  if (!cluster.volume_mounts.empty()) value_at(json, {"volumeMounts"}) = cluster.volume_mounts;
  return json;
}

Json group_spec(const NodeSizing& node, const ClusterSizing& cluster, Json ray_container) {
  // KubeRay's CRDs before 1.4 require `rayStartParams`, even if it is empty.
  Json group = JsonObject{{"rayStartParams", to_json(node.ray_start_params)}};
  array_at(group, {"template", "spec", "containers"}).push_back(std::move(ray_container));
  if (!node.node_selectors.empty())
    value_at(group, {"template", "spec", "nodeSelector"}) = to_json(node.node_selectors);
  merge_patch(value_at(group, {"template"}), cluster.every_template);
  if (node.compute_template) node.compute_template->apply_to(value_at(group, {"template"}));
  Json& ray = array_at(group, {"template", "spec", "containers"}).front();
  const bool has_gpus =
      std::ranges::any_of(JsonView(ray)["resources"]["limits"].members(),
                          [](const auto& limit) { return limit.key().starts_with("nvidia.com/"); });
  if (has_gpus && (cluster.image.empty() || cluster.image_is_inherited))
    value_at(ray, {"image"}) = with_cuda(JsonView(ray)["image"].text());
  return group;
}

void check_extended_resource(const std::string& name, const std::string& amount, std::string_view place) {
  if (!is_extended_resource_name(name) && !is_huge_page_resource(name))
    throw Error("{}: {:?} is not the name of an extended resource, such as vpc.amazonaws.com/efa", place,
                name);
  check_amount(amount, fmt::format("{} {}", place, name), /*is_count=*/!is_huge_page_resource(name));
}

}  // namespace

std::string ClusterSizing::version() const {
  const std::string known = ray_version.empty() ? ray_version_of_image(image) : ray_version;
  return known.empty() ? kDefaultRayVersion : known;
}

Json restricted_security_context() {
  return parse_json(R"({"runAsNonRoot": true, "allowPrivilegeEscalation": false,
                        "capabilities": {"drop": ["ALL"]}, "seccompProfile": {"type": "RuntimeDefault"}})");
}

std::string fix_for_missing_unit(const std::string& amount) {
  constexpr int64_t kLeastBytes = 1'000'000;
  constexpr double kMostGibibytes = 1000;
  const Quantity bytes = Quantity::parse(amount).value_or(Quantity());
  if (bytes.is_zero() || bytes.is_negative() || bytes.rounded_up() >= kLeastBytes) return "";
  const std::string number = amount.substr(0, amount.find_first_not_of("0123456789."));
  const bool is_gibibytes = number == amount && bytes.to_double() < kMostGibibytes;
  return fmt::format("did you mean {}{}?", number, is_gibibytes ? "Gi" : "Mi");
}

void check_sizing(const NodeSizing& node, std::string_view prefix) {
  const auto place = [&](const char* field) { return std::string(prefix) + field; };
  check_amount(node.cpu, place("cpu"), /*is_count=*/false);
  for (const auto& [field, size] :
       {std::pair("memory", node.memory), std::pair("ephemeral-storage", node.ephemeral_storage)}) {
    check_amount(size, place(field), /*is_count=*/false);
    if (const std::string fix = fix_for_missing_unit(size); !fix.empty())
      throw Error("{}: {} would be in bytes; {}", place(field), size, fix);
  }
  check_amount(node.gpu, place("gpu"), /*is_count=*/true);
  check_amount(node.tpu, place("tpu"), /*is_count=*/true);
  for (const auto& [name, amount] : node.extended_resources)
    check_extended_resource(name, amount, place("resource"));
  for (const auto& [key, value] : node.node_selectors) {
    if (!is_label_key(key) || !is_label_value(value))
      throw Error("{}: {:?}={:?} is not a label", place("node-selectors"), key, value);
  }
  const bool has_tpus = !Quantity::parse(node.tpu).value_or(Quantity()).is_zero();
  if (has_tpus &&
      !(node.node_selectors.contains(kTpuAccelerator) && node.node_selectors.contains(kTpuTopology))) {
    throw Error("{} needs {} and {} in {}", place("tpu"), kTpuAccelerator, kTpuTopology,
                place("node-selectors"));
  }
}

void check_counts(int64_t min_replicas, int64_t replicas, int64_t max_replicas) {
  if (min_replicas > max_replicas)
    throw Error("minReplicas ({}) would be greater than maxReplicas ({})", min_replicas, max_replicas);
  if (replicas < min_replicas)
    throw Error("replicas ({}) would be less than minReplicas ({})", replicas, min_replicas);
  if (replicas > max_replicas)
    throw Error("replicas ({}) would be greater than maxReplicas ({})", replicas, max_replicas);
}

Json worker_group_spec(const GroupSizing& group, const ClusterSizing& cluster) {
  Json json =
      JsonObject{{"groupName", group.name}, {"replicas", group.replicas}, {"numOfHosts", group.hosts}};
  if (!cluster.autoscaler.empty()) {
    const int64_t most = group.max_replicas.value_or(std::max(kUsualMaxReplicas, group.replicas));
    check_counts(0, group.replicas, most);
    value_at(json, {"maxReplicas"}) = most;
  }
  merge_patch(json, group_spec(group.node, cluster, container(group.node, cluster, "ray-worker")));
  return json;
}

Json cluster_spec(const ClusterSizing& cluster) {
  Json head = container(cluster.head, cluster, "ray-head");
  for (const auto& [name, port] :
       {std::pair("gcs-server", 6379), std::pair("dashboard", 8265), std::pair("client", 10001)})
    array_at(head, {"ports"}).emplace_back(JsonObject{{"name", name}, {"containerPort", port}});
  Json spec = JsonObject{{"rayVersion", cluster.version()}};
  value_at(spec, {"authOptions", "mode"}) = cluster.has_token() ? "token" : "disabled";
  if (!cluster.autoscaler.empty()) {
    value_at(spec, {"enableInTreeAutoscaling"}) = true;
    value_at(spec, {"autoscalerOptions", "version"}) = cluster.autoscaler;
  }
  value_at(spec, {"headGroupSpec"}) = group_spec(cluster.head, cluster, std::move(head));
  for (const GroupSizing& group : cluster.workers)
    array_at(spec, {"workerGroupSpecs"}).push_back(worker_group_spec(group, cluster));
  return spec;
}

}  // namespace helio::model
