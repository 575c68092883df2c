#pragma once

#include <list>

#include "base/overloaded.h"
#include "model/annotations.h"
#include "model/kinds.h"
#include "plan/core/controller.h"
#include "render/labels.h"
#include "support/check.h"

namespace helio::testing {

/// What a planner sees, set up by hand.
struct Scene final : plan::Observed {
  struct ScheduledJob {
    ObjectRef ref;
    model::JobPhase phase;
    bool deleting = false;
  };

  std::list<plan::PodView> all_pods;
  bool pods_are_in_doubt = false;
  std::list<plan::ResourceView> resources;
  std::optional<Json> stored_cluster;
  std::optional<Json> pool;
  std::vector<Json> owned_clusters;
  std::vector<Json> other_clusters;
  std::optional<model::JobStatus> status_of_owner;
  std::string unfinished_job;
  std::vector<plan::Death> deaths;
  std::map<std::string, plan::Notice> notices;  ///< By node.
  std::optional<StringMap> node_labels;
  bool may_watch_nodes = false;
  bool may_watch_budgets = false;
  std::vector<ScheduledJob> jobs;
  plan::Settings settings;
  Time now = must(parse_time("2030-01-01T00:00:00Z"));
  std::optional<plan::JobReport> report;
  std::optional<plan::NodesReport> nodes;
  std::optional<plan::UsageReport> usage;
  plan::PerCluster<std::optional<plan::ServeReport>> serve;
  std::optional<plan::RecorderReport> recorder;
  std::vector<plan::Refusal> refusals;

  [[nodiscard]] plan::Inputs inputs() const {
    const auto given = [](const auto& answer) { return answer ? &*answer : nullptr; };
    return {
        *this,
        settings,
        now,
        "entropy",
        {given(report), given(nodes), given(usage), {given(serve[0]), given(serve[1])}, {}, given(recorder)},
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
    pod.node = name + "-node";
    if (pod.is_head) pod.pins[0] = plan::PodView::Pin::kSet;
    return pod;
  }

  plan::ResourceView& add_resource(const std::string& kind, const std::string& name,
                                   const ControllerRef& controller) {
    plan::ResourceView& resource = resources.emplace_back();
    resource.ref = {"v1", kind, "ns", name, name + "-uid"};
    resource.controller = controller;
    return resource;
  }

  [[nodiscard]] std::vector<const plan::PodView*> pods(const std::string& /*ns*/,
                                                       const std::string& cluster) const override {
    std::vector<const plan::PodView*> views;
    for (const auto& pod : all_pods) {
      if (pod.cluster.empty() || pod.cluster == cluster) views.push_back(&pod);
    }
    return views;
  }

  [[nodiscard]] bool has_pods_in_doubt(std::string_view /*kind*/, const std::string& /*ns*/,
                                       const std::string& /*name*/) const override {
    return pods_are_in_doubt;
  }

  [[nodiscard]] const plan::ResourceView* resource(const ObjectRef& ref) const override {
    for (const auto& one : resources) {
      if (one.ref.kind == ref.kind && one.ref.name == ref.name) return &one;
    }
    return nullptr;
  }

  [[nodiscard]] const plan::StoredObject* find(std::string_view kind, const std::string& /*ns*/,
                                               const std::string& name) const override {
    if (kind == model::kRayJob) return status_of_owner ? job_named(name, *status_of_owner) : nullptr;
    return stored_cluster && ObjectRef::of(*stored_cluster).name == name ? store(*stored_cluster) : nullptr;
  }

  [[nodiscard]] plan::StoredObjects indexed(std::string_view kind, const std::string& /*ns*/,
                                            const std::string& key) const override {
    plan::StoredObjects found;
    if (kind == model::kRayJob && !unfinished_job.empty())
      found.push_back(job_named(unfinished_job, in(model::JobPhase::kRunning)));
    for (const Json& one : owned_clusters) {
      if (kind == model::kRayCluster && plan::cluster_controller().index_key(one) == key)
        found.push_back(store(one));
    }
    return found;
  }

  [[nodiscard]] plan::StoredObjects named_like(std::string_view kind, const std::string& /*ns*/,
                                               const std::string& prefix) const override {
    plan::StoredObjects found;
    if (kind == model::kRayClusterPool) return pool ? plan::StoredObjects{store(*pool)} : found;
    for (const ScheduledJob& job : jobs) {
      plan::StoredObject* made = job_named(job.ref.name, in(job.phase));
      made->uid = job.ref.uid;
      made->controller.uid = prefix + "uid";
      made->deleting = job.deleting;
      found.push_back(made);
    }
    return found;
  }

  [[nodiscard]] plan::StoredObjects all(std::string_view /*kind*/) const override {
    plan::StoredObjects found;
    for (const Json& one : other_clusters) found.push_back(store(one));
    return found;
  }

  [[nodiscard]] std::vector<plan::Death> past_deaths(const ObjectRef& /*owner*/) const override {
    return deaths;
  }

  [[nodiscard]] std::vector<const plan::ResourceView*> resources_of(const ObjectRef& owner) const override {
    std::vector<const plan::ResourceView*> owned;
    for (const auto& one : resources) {
      if (one.controller.uid == owner.uid) owned.push_back(&one);
    }
    return owned;
  }

  [[nodiscard]] std::optional<std::vector<const plan::ResourceView*>> resources_in(
      const std::string& /*ns*/, std::string_view kind) const override {
    if (!may_watch_budgets) return std::nullopt;
    std::vector<const plan::ResourceView*> found;
    for (const auto& one : resources) {
      if (one.ref.kind == kind) found.push_back(&one);
    }
    return found;
  }

  [[nodiscard]] plan::Notice notice_on(const std::string& node) const override {
    return notices.contains(node) ? notices.at(node) : plan::Notice();
  }

  [[nodiscard]] std::optional<StringMap> labels_of(const std::string& /*node*/) const override {
    return node_labels;
  }
  [[nodiscard]] render::ApiServers api_servers() const override { return {}; }
  [[nodiscard]] bool watches_nodes() const override { return may_watch_nodes; }

 private:
  static model::JobStatus in(model::JobPhase phase) {
    model::JobStatus status;
    status.phase = phase;
    return status;
  }

  plan::StoredObject* store(const Json& object) const {
    return &stored_.emplace_back(plan::StoredObject::of(object));
  }

  plan::StoredObject* job_named(const std::string& name, const model::JobStatus& status) const {
    return store(JsonObject{{"kind", "RayJob"},
                            {"metadata", JsonObject{{"name", name}, {"uid", name + "-uid"}}},
                            {"status", status.to_json()}});
  }

  mutable std::list<plan::StoredObject> stored_;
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
    const JsonView annotations = JsonView(patch.changes)["metadata"]["annotations"];
    if (annotations.json().is_object() &&
        annotations.json().as_object().contains(annotation::kServeConfigHash))
      return "set the hash on " + patch.ref.name;
    if (JsonView(patch.changes)["metadata"]["labels"].members().contains(render::label::kHold))
      return "release " + patch.ref.name;
    if (annotations[annotation::kConnectionsClosed].exists()) return "closed " + patch.ref.name;
    for (const auto& [key, value] : plan::kPins) {
      if (annotations.members().contains(key))
        return (annotations[key].exists() ? "pin " : "unpin ") + patch.ref.name;
    }
    return (annotations[annotation::kDrainUntil].exists() ? "drain " : "adopt ") + patch.ref.name;
  };
  const Overloaded to_ray{
      [](const plan::SubmitJob& job) { return "submit " + job.query.job_id; },
      [](const plan::StopJob& job) { return "stop " + job.query.job_id; },
      [](const plan::FindOutputs& job) { return "search " + job.query.job_id; },
      [](const plan::DrainNodes& drain) { return "tell Ray to drain " + drain.deadlines.begin()->first; },
      [](const plan::DeployServe& deploy) { return "deploy to " + deploy.query.head.pod; }};
  Strings texts;
  for (const plan::Action& action : plan.actions) {
    texts.push_back(std::visit(
        Overloaded{creation, [](const plan::Delete& removal) { return "delete " + removal.ref.uid; }, edit,
                   [&](const plan::RayWrite& write) { return std::visit(to_ray, write); }},
        action.request));
  }
  return texts;
}

}  // namespace helio::testing
