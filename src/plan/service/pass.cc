#include "plan/service/pass.h"

#include <algorithm>

#include <fmt/format.h>

#include "model/kinds.h"
#include "plan/core/owned_resources.h"

namespace helio::plan {

bool Member::is_settled() const {
  model::Applications needed = status.applications;
  std::erase_if(needed, [&](const auto& one) { return excused.contains(one.first); });
  return has_config && model::all_run(needed);
}

std::string Member::why_it_cannot_serve() const {
  const auto about = [&](std::string_view why) {
    return fmt::format("RayCluster {}: {}", status.cluster_name, why);
  };
  if (cluster == nullptr) return about("It is being created");
  const model::Condition* ready = cluster->status.conditions.find(model::kReady);
  // Workers become ready only once they serve, so waiting for them explains nothing.
  const bool is_stuck = ready != nullptr && ready->status == "False" && ready->reason != "PodsStarting";
  if (is_stuck || !cluster->status.conditions.is_true(model::kHeadPodReady))
    return about(why_not_ready(cluster->status));
  if (!serve_trouble.empty()) return about(serve_trouble);
  for (const auto& [name, application] : status.applications) {
    if (application.state.status != "RUNNING") return about("The " + model::describe(name, application));
  }
  return about(is_settled() ? "No ready Pod takes requests" : "Waiting for Serve's applications");
}

ServicePass::ServicePass(const model::RayService& stored, JsonView stored_json, const Inputs& given)
    : Pass(stored, stored_json, given),
      clusters(parse_all<model::RayCluster>(
          given.observed.indexed(model::kRayCluster, stored.meta.ref.ns, stored.meta.ref.name))) {
  std::erase_if(clusters, [&](const model::RayCluster& one) {
    return !one.meta.controller.uid.empty() && one.meta.controller.uid != stored.meta.ref.uid;
  });
  for (Member* member : {&active, &pending}) {
    const model::RayCluster* cluster = find_cluster(member->status.cluster_name);
    if (cluster == nullptr || cluster->meta.deleting) continue;
    member->cluster = cluster;
    member->pods = ClusterPods::of(cluster->meta, inputs);
    member->endpoints = endpoints_of(cluster->meta.ref.name);
  }
}

void ServicePass::annotate(const ObjectRef& cluster, std::string_view key, Json value) {
  plan.actions.push_back(
      {.request = metadata_patch(cluster, "annotations", key, std::move(value)), .sequence = cluster.name});
}

const model::RayCluster* ServicePass::find_cluster(const std::string& name) const {
  const auto found =
      std::ranges::find_if(clusters, [&](const model::RayCluster& one) { return one.meta.ref.name == name; });
  return found == clusters.end() ? nullptr : &*found;
}

int64_t ServicePass::endpoints_of(const std::string& cluster) const {
  return std::ranges::count_if(inputs.observed.pods(service.meta.ref.ns, cluster),
                               [](const PodView* pod) { return pod->takes_requests && pod->is_serving(); });
}

bool ServicePass::upgrades() const {
  const model::UpgradeStrategy strategy = service.spec.strategy;
  return strategy == model::UpgradeStrategy::kUnset ? inputs.settings.upgrade_services
                                                    : strategy != model::UpgradeStrategy::kNone;
}

bool ServicePass::wants_pending() const {
  const bool active_will_do =
      active.is_current && !active.must_move && active.can_serve() && pending.status.traffic.value_or(0) == 0;
  return pending.is_current && !has_given_up() && !active_will_do;
}

void ServicePass::promote_pending() {
  status.active = status.pending;
  plan.events.push_back(
      {.reason = "PromotedRayCluster",
       .message = fmt::format("RayCluster {} takes all requests", status.active.cluster_name)});
  drop_pending();
}

void ServicePass::drop_pending() {
  status.pending = {};
  status.conditions.remove(model::kRollbackInProgress);
}

}  // namespace helio::plan
