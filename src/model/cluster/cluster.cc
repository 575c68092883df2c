#include "model/cluster/cluster.h"

#include <algorithm>
#include <array>
#include <limits>

#include "base/kubernetes/quantity.h"
#include "model/annotations.h"
#include "model/cluster/ray_version.h"
#include "model/kinds.h"

namespace helio::model {
namespace {

constexpr int64_t kMaxCount = std::numeric_limits<int32_t>::max();

/// Bounded, so that products of counts fit even when the object is invalid.
int64_t count_or(JsonView value, int64_t fallback) {
  return std::clamp(value.integer().value_or(fallback), -kMaxCount, kMaxCount);
}

GroupSpec read_group(JsonView json, const FieldPath& path) {
  GroupSpec group;
  group.path = path;
  group.pod_template = json["template"].json();
  group.ray_start_params = json["rayStartParams"].text_map();
  group.resources = json["resources"].text_map();
  group.labels = json["labels"].text_map();
  return group;
}

GroupSpec read_worker_group(JsonView json, const FieldPath& path) {
  GroupSpec group = read_group(json, path);
  group.name = json["groupName"].text();
  group.replicas = count_or(json["replicas"], 0);
  group.min_replicas = count_or(json["minReplicas"], 0);
  group.max_replicas = count_or(json["maxReplicas"], kMaxCount);
  group.hosts = std::max<int64_t>(1, count_or(json["numOfHosts"], 1));
  group.suspended = json["suspend"].is_true();
  group.workers_to_delete = json["scaleStrategy"]["workersToDelete"].texts();
  for (const JsonView ref : json["labelRefs"].items())
    group.node_labels[ref["name"].text_or(node_label_in(ref))] = node_label_in(ref);
  return group;
}

}  // namespace

JsonView GroupSpec::ray_container() const { return JsonView(pod_template)["spec"]["containers"][0]; }

FieldPath GroupSpec::ray_container_path() const { return path / "template" / "spec" / "containers" / 0; }

bool GroupSpec::sets_env(std::string_view variable) const {
  return ray_container()["env"].item_with("name", variable).exists();
}

bool GroupSpec::has_accelerators() const {
  const auto is_accelerator = [](const auto& limit) {
    const std::string_view key = limit.key();
    constexpr std::array kMarks = {"gpu",     "nvidia.com/mig-", "/tpu",
                                   "/neuron", "habana.ai/",      "huawei.com/Ascend"};
    return std::ranges::any_of(kMarks, [&](const char* mark) { return contains(key, mark); }) &&
           !Quantity::from(limit.value()).value_or(Quantity()).is_zero();
  };
  const JsonView pod = JsonView(pod_template)["spec"];
  return !pod["resourceClaims"].items().empty() ||
         std::ranges::any_of(pod["containers"].items(), [&](JsonView container) {
           return std::ranges::any_of(container["resources"]["limits"].members(), is_accelerator);
         });
}

int64_t GroupSpec::desired_replicas() const {
  return suspended ? 0 : std::max({std::min(replicas, max_replicas), min_replicas, int64_t{0}});
}

ClusterSpec ClusterSpec::from(JsonView spec, const FieldPath& path) {
  ClusterSpec cluster;
  cluster.path = path;
  cluster.json = spec.json();
  cluster.ray_version = spec["rayVersion"].text();
  cluster.head = read_group(spec["headGroupSpec"], path / "headGroupSpec");
  cluster.head.is_head = true;
  cluster.head.name = "headgroup";
  for (const JsonView group : spec["workerGroupSpecs"].items()) {
    cluster.workers.push_back(read_worker_group(group, path / "workerGroupSpecs" / cluster.workers.size()));
  }
  cluster.suspended = is_suspended(spec);
  cluster.autoscaling = spec["enableInTreeAutoscaling"].is_true();
  cluster.autoscaler_version = spec["autoscalerOptions"]["version"].text();
  cluster.auth = {.token = spec["authOptions"]["mode"].text() == "token",
                  .verified_by_kubernetes = spec["authOptions"]["enableK8sTokenAuth"].is_true(),
                  .secret_name = spec["authOptions"]["secretName"].text()};
  return cluster;
}

std::vector<const GroupSpec*> ClusterSpec::groups() const {
  std::vector<const GroupSpec*> all = {&head};
  for (const GroupSpec& group : workers) all.push_back(&group);
  return all;
}

const GroupSpec* ClusterSpec::find_group(std::string_view name) const {
  const auto found = std::ranges::find(workers, name, &GroupSpec::name);
  return found == workers.end() ? nullptr : &*found;
}

int64_t ClusterSpec::desired_worker_pods() const {
  int64_t pods = 0;
  for (const GroupSpec& group : workers) pods = std::min(pods + group.desired_pods(), kMaxCount);
  return pods;
}

bool ClusterSpec::runs_ray_at_least(int major, int minor) const {
  const std::string image = head.ray_container()["image"].text();
  const std::string tagged = ray_version_of_image(image);
  return is_floating_ray_image(image) ||
         ray_version_at_least(tagged.empty() ? ray_version : tagged, major, minor);
}

bool ClusterSpec::denies_ingress() const {
  return (*this)["networkPolicy"].exists() && (*this)["networkPolicy"]["mode"].text() != "DenyAllEgress";
}

bool ClusterSpec::denies_egress() const {
  return (*this)["networkPolicy"].exists() && (*this)["networkPolicy"]["mode"].text() != "DenyAllIngress";
}

RayCluster RayCluster::from(JsonView object) {
  return {.meta = ObjectMeta::of(object),
          .spec = ClusterSpec::from(object["spec"], FieldPath() / "spec"),
          .status = ClusterStatus::from(object["status"])};
}

bool RayCluster::was_suspended_when_idle() const {
  return spec["suspend"].is_true() ? meta.annotations.contains(annotation::kSuspendedWhenIdle)
                                   : spec.suspended;
}

Json resuming_changes(JsonView spec) {
  JsonObject changes{{"suspend", false}};
  if (spec["idleSuspend"].exists()) changes["idleSuspend"] = nullptr;
  return changes;
}

std::string node_label_in(JsonView label_ref) {
  constexpr std::string_view kBefore = "metadata.labels['";
  constexpr std::string_view kAfter = "']";
  const std::string path = label_ref["valueFrom"]["nodeRef"]["fieldPath"].text();
  if (!path.starts_with(kBefore) || !path.substr(kBefore.size()).ends_with(kAfter)) return "";
  return path.substr(kBefore.size(), path.size() - kBefore.size() - kAfter.size());
}

bool is_fault_tolerant(const ClusterSpec& spec, const StringMap& annotations) {
  return spec["gcsFaultToleranceOptions"].exists() ||
         to_lower(lookup(annotations, kFaultToleranceEnabled)) == "true";
}

bool is_ours_to_manage(JsonView spec) {
  return spec["managedBy"].text_or(kManagedByOperator) == kManagedByOperator;
}

bool is_gpu_resource(std::string_view name) {
  return name.ends_with("gpu") || (name.starts_with("nvidia.com/mig-") && name.ends_with("gb"));
}

}  // namespace helio::model
