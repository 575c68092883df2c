#pragma once

#include <list>

#include "base/overloaded.h"
#include "plan/core/plan.h"
#include "support/check.h"

namespace helio::testing {

/// What a planner sees, set up by hand.
struct Scene final : plan::Observed {
  std::list<plan::PodView> all_pods;
  bool pods_are_in_doubt = false;
  std::list<plan::ResourceView> resources;
  std::optional<Json> stored_cluster;
  std::optional<Json> pool;
  std::vector<Json> pooled_clusters;
  std::vector<Json> other_clusters;
  std::optional<model::JobStatus> status_of_owner;
  std::string unfinished_job;
  std::vector<plan::Death> deaths;
  std::vector<plan::ScheduledJob> jobs;
  plan::Settings settings;
  Time now = must(parse_time("2030-01-01T00:00:00Z"));
  std::optional<plan::JobReport> report;
  std::optional<plan::NodesReport> nodes;
  std::optional<plan::UsageReport> usage;
  std::vector<plan::Refusal> refusals;

  [[nodiscard]] plan::Inputs inputs() const {
    return {*this,
            settings,
            now,
            "entropy",
            {report ? &*report : nullptr, nodes ? &*nodes : nullptr, usage ? &*usage : nullptr},
            refusals};
  }

  /// A running, ready Pod of the cluster `c`.
  plan::PodView& add_pod(const std::string& name, const std::string& group,
                         std::optional<int32_t> replica = std::nullopt) {
    plan::PodView& pod = all_pods.emplace_back();
    pod.name = name;
    pod.uid = name + "-uid";
    pod.ip = name + "-ip";
    pod.cluster_uid = "c-uid";
    pod.group = group;
    pod.replica_index = replica;
    pod.is_head = group == "headgroup";
    pod.is_worker = !pod.is_head;
    pod.phase = plan::PodView::Phase::kRunning;
    pod.ready = true;
    return pod;
  }

  plan::ResourceView& add_resource(const std::string& kind, const std::string& name,
                                   const Controller& controller) {
    plan::ResourceView& resource = resources.emplace_back();
    resource.ref = {"v1", kind, "ns", name, name + "-uid"};
    resource.controller = controller;
    return resource;
  }

  [[nodiscard]] std::vector<const plan::PodView*> pods(const std::string& /*ns*/,
                                                       const std::string& /*cluster*/) const override {
    std::vector<const plan::PodView*> views;
    for (const auto& pod : all_pods) views.push_back(&pod);
    return views;
  }

  [[nodiscard]] bool has_pods_in_doubt(const std::string& /*ns*/,
                                       const std::string& /*cluster*/) const override {
    return pods_are_in_doubt;
  }

  [[nodiscard]] const plan::ResourceView* resource(const ObjectRef& ref) const override {
    for (const auto& one : resources) {
      if (one.ref.kind == ref.kind && one.ref.name == ref.name) return &one;
    }
    return nullptr;
  }

  [[nodiscard]] std::string unfinished_job_on(const ObjectRef& /*cluster*/) const override {
    return unfinished_job;
  }

  [[nodiscard]] std::optional<model::JobStatus> status_of_job_with(
      const ObjectMeta& /*cluster*/) const override {
    return status_of_owner;
  }

  [[nodiscard]] std::vector<model::RayCluster> clusters_mentioning(
      const std::string& /*text*/) const override {
    std::vector<model::RayCluster> all;
    all.reserve(other_clusters.size());
    for (const Json& one : other_clusters) all.push_back(model::RayCluster::from(one));
    return all;
  }

  [[nodiscard]] std::vector<plan::Death> past_deaths(const ObjectRef& /*cluster*/) const override {
    return deaths;
  }
  [[nodiscard]] std::vector<model::RayCluster> clusters_of(const ObjectRef& /*service*/) const override {
    return {};
  }
  [[nodiscard]] std::vector<model::RayCluster> clusters_controlled_by(const ObjectRef& owner) const override {
    std::vector<model::RayCluster> controlled;
    for (const Json& one : pooled_clusters) {
      if (Controller::of(one).uid == owner.uid) controlled.push_back(model::RayCluster::from(one));
    }
    return controlled;
  }
  [[nodiscard]] std::vector<model::RayClusterPool> pools(const std::string& /*ns*/) const override {
    return pool ? std::vector{model::RayClusterPool::from(*pool)} : std::vector<model::RayClusterPool>();
  }
  [[nodiscard]] std::vector<plan::ScheduledJob> jobs_of(const ObjectRef& /*cron_job*/) const override {
    return jobs;
  }

  [[nodiscard]] std::vector<const plan::ResourceView*> resources_of(const ObjectRef& owner) const override {
    std::vector<const plan::ResourceView*> owned;
    for (const auto& one : resources) {
      if (one.controller.uid == owner.uid) owned.push_back(&one);
    }
    return owned;
  }

  [[nodiscard]] std::optional<model::RayCluster> cluster(const std::string& /*ns*/,
                                                         const std::string& name) const override {
    if (!stored_cluster || ObjectRef::of(*stored_cluster).name != name) return std::nullopt;
    return model::RayCluster::from(*stored_cluster);
  }
};

/// Each action in a few words. A new worker is given with its replica and host.
inline Strings actions_of(const plan::Plan& plan) {
  const auto creation = [](const plan::Create& create) {
    const JsonView labels = JsonView(create.object)["metadata"]["labels"];
    const ObjectRef ref = ObjectRef::of(create.object);
    if (ref.kind != "Pod") return "create " + ref.kind + " " + ref.name;
    return std::string(trim(fmt::format("create {} {} {}", labels["ray.io/group"].text(),
                                        labels["ray.io/worker-group-replica-index"].text(),
                                        labels["ray.io/replica-host-index"].text())));
  };
  const auto edit = [](const plan::Patch& patch) {
    if (patch.ref.kind != "Pod") return "patch " + to_json_text(patch.changes);
    return (JsonView(patch.changes)["metadata"]["annotations"][plan::kDrainUntil].exists() ? "drain "
                                                                                           : "adopt ") +
           patch.ref.name;
  };
  Strings texts;
  for (const plan::Action& action : plan.actions) {
    texts.push_back(std::visit(
        Overloaded{creation, [](const plan::Delete& removal) { return "delete " + removal.ref.uid; }, edit,
                   [](const plan::SubmitJob& job) { return "submit " + job.query.job_id; }},
        action.request));
  }
  return texts;
}

}  // namespace helio::testing
