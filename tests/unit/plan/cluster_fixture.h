#pragma once

#include "plan/cluster/cluster.h"
#include "render/pod/fingerprint.h"
#include "unit/plan/scene.h"

namespace helio::testing {

using Phase = plan::PodView::Phase;

/// The cluster `c`, with its head Service and a ready head.
class ClusterPlan : public ::testing::Test {
 protected:
  ClusterPlan()
      : service(scene.add_resource("Service", "c-head-svc", {"RayCluster", "c", "c-uid"})),
        head(add_pod("head", "headgroup")) {}

  void set_group(std::string_view patch) {
    value_at(cluster, {"spec", "workerGroupSpecs"}) =
        stored_cluster("{}", "{}", patch).at_pointer("/spec/workerGroupSpecs");
  }

  void autoscale() {
    cluster = with(cluster, "spec: {enableInTreeAutoscaling: true}");
    for (const char* kind : {"ServiceAccount", "Role", "RoleBinding"}) scene.add_resource(kind, "c", {});
  }

  void annotate(std::string_view annotations) {
    cluster = with(cluster, fmt::format("metadata: {{annotations: {}}}", annotations));
  }

  /// Plans, and stores the status as the operator would.
  Strings pass() {
    last = plan::plan_cluster(cluster, scene.inputs());
    if (last.status) value_at(cluster, {"status"}) = *last.status;
    Strings actions = actions_of(last);
    if (!shows_pins) std::erase_if(actions, [](const std::string& one) { return contains(one, "pin "); });
    return actions;
  }

  /// Answers the planner's question about nodes, and plans with the answer.
  Strings ray_says(const std::map<std::string, bool>& is_busy, const std::string& error = "") {
    scene.nodes.reset();
    pass();
    plan::NodesReport& report = scene.nodes.emplace(plan::NodesReport{must(last.questions.nodes), error});
    for (const auto& [pod, busy] : is_busy)
      report.nodes[pod] = {.is_busy = busy, .is_draining = draining.contains(pod), .id = pod};
    return pass();
  }

  std::string condition(std::string_view type) {
    const JsonView found = status()["conditions"].item_with("type", type);
    return found["status"].text() + " " + found["reason"].text();
  }

  std::string message(std::string_view type) {
    return status()["conditions"].item_with("type", type)["message"].text();
  }

  JsonView status() { return JsonView(cluster)["status"]; }

  /// Made from the spec as it is now.
  plan::PodView& add_pod(const std::string& name, const std::string& group,
                         std::optional<int32_t> replica = std::nullopt) {
    plan::PodView& pod = scene.add_pod(name, group, replica);
    const auto parsed = model::RayCluster::from(cluster);
    pod.template_hash = "of a removed group";
    pod.as_head.edit().recreate_hash = render::recreate_hash(parsed.spec);
    for (const model::GroupSpec* one : parsed.spec.groups()) {
      if (one->name == group) pod.template_hash = render::template_hash(parsed, *one);
    }
    return pod;
  }

  plan::PodView& add_host(const std::string& replica_name, int32_t replica, int32_t host) {
    plan::PodView& pod = add_pod(fmt::format("{}{}", replica_name, host), "g", replica);
    pod.replica_name = replica_name;
    pod.host_index = host;
    return pod;
  }

  void terminate(plan::PodView& pod) const {
    pod.deleting = true;
    pod.gone_by = scene.now + 30s;
  }

  void erase(std::string_view name) {
    std::erase_if(scene.all_pods, [&](const plan::PodView& pod) { return pod.name == name; });
  }

  void use_slices(std::string_view group) {
    scene.add_resource("Service", "c-headless", {"RayCluster", "c", "c-uid"});
    set_group(group);
  }

  Scene scene;
  bool shows_pins = false;         ///< They accompany many plans, and have tests of their own.
  std::set<std::string> draining;  ///< The Pods whose nodes Ray is draining.
  Json cluster = stored_cluster();
  plan::ResourceView& service;
  plan::PodView& head;
  plan::Plan last;
};

}  // namespace helio::testing
