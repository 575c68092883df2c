#include "plan/cluster.h"

#include <fmt/core.h>

#include "base/encoding.h"
#include "model/kinds.h"
#include "plan/admission.h"
#include "plan/cluster_status.h"
#include "plan/scaling.h"
#include "render/all_objects.h"
#include "render/names.h"
#include "render/pod.h"

namespace helio::plan {
namespace {

// A pass is short, so that a large cluster cannot starve a small one. Its own writes start the next.
constexpr size_t kMaxActionsPerGroup = 16;
constexpr size_t kMaxActionsPerPass = 64;

class ClusterPlanner {
 public:
  ClusterPlanner(const model::RayCluster& cluster, const Inputs& inputs, Plan& plan)
      : cluster_(cluster),
        inputs_(inputs),
        plan_(plan),
        pods_(ClusterPods::of(cluster.meta, inputs.surroundings)) {}

  model::ClusterStatus run() {
    model::ClusterStatus status = observe_status(cluster_, pods_, inputs_);
    const bool companions_clear = create_companions();
    if (cluster_.status.conditions.is_true(model::kClusterSuspending)) {
      remove(pods_.heads, "Pod");
      remove(pods_.workers, "Pod");
      plan_.waiting_for = "Pods to go";
    } else if (!cluster_.spec.suspended && companions_clear) {
      keep_head();
      scale_workers();
      if (status.state != model::kStateReady) plan_.waiting_for = "Pods to be ready";
    }
    return status;
  }

 private:
  [[nodiscard]] bool has_room() const { return plan_.actions.size() < kMaxActionsPerPass; }

  /// Returns false while an object of an earlier cluster of this name is in the way. Pods made now would
  /// read that one's token.
  bool create_companions() {
    bool clear = true;
    for (Json& object :
         render::cluster_companions(cluster_, to_base64(inputs_.entropy), inputs_.settings.render)) {
      const ObjectRef ref = ObjectRef::of(object);
      const Companion* existing = inputs_.surroundings.companion(ref);
      if (existing == nullptr) {
        plan_.actions.push_back({Create{std::move(object)}, ref.kind, ref.kind + "/" + ref.name});
      } else if (!existing->belongs_to(cluster_.meta) &&
                 existing->controller.name == cluster_.meta.ref.name) {
        plan_.waiting_for = fmt::format("{} {} of an earlier cluster to go", ref.kind, ref.name);
        clear = false;
      }
    }
    return clear;
  }

  void remove(const std::vector<const PodView*>& pods, const std::string& subject) {
    for (const PodView* pod : pods) {
      if (pod->deleting || !has_room()) continue;
      plan_.actions.push_back(
          {Delete{{"v1", "Pod", cluster_.meta.ref.ns, pod->name, pod->uid}}, subject, pod->name});
    }
  }

  void create(const layout::Node& node, std::string_view replica_name) {
    if (!has_room()) return;
    plan_.actions.push_back({Create{render::ray_pod(cluster_, node, replica_name, inputs_.settings.render)},
                             node.group->is_head ? "HeadPod" : "WorkerPod", node.group->name});
  }

  void keep_head() {
    if (pods_.heads.empty() && pods_.foreign_head == nullptr) create({.group = &cluster_.spec.head}, "");
    for (const PodView* head : pods_.heads) {
      if (head->phase == PodView::Phase::kEnded) remove({head}, "HeadPod");
    }
  }

  void scale_workers() {
    std::map<std::string_view, std::vector<const PodView*>> by_group;
    for (const PodView* pod : pods_.workers) by_group[pod->group].push_back(pod);
    const model::Condition* failure = cluster_.status.conditions.find(model::kReplicaFailure);
    const ScalingPolicy policy{
        .remove_any_surplus =
            !cluster_.spec.autoscaling || inputs_.settings.delete_any_surplus_when_autoscaling,
        .creation_is_failing = failure != nullptr && failure->reason == "FailedCreateWorkerPod",
        .max_additions = kMaxActionsPerGroup};

    std::vector<NewWorker> additions;
    for (const model::GroupSpec& group : cluster_.spec.workers) {
      Scaling scaling = scale_group(group, by_group[group.name], policy);
      by_group.erase(group.name);
      remove(scaling.remove, "WorkerPod");
      std::ranges::move(scaling.add, std::back_inserter(additions));
    }
    for (const auto& [removed_group, pods] : by_group) remove(pods, "WorkerPod");
    for (const auto& [node, replica_name] : additions) {
      const std::string seed = fmt::format("{}/{}/{}", inputs_.entropy, node.group->name, node.replica);
      create(node, replica_name.empty() ? render::replica_name(*node.group, render::name_suffix(seed))
                                        : replica_name);
    }
  }

  const model::RayCluster& cluster_;
  const Inputs& inputs_;
  Plan& plan_;
  ClusterPods pods_;
};

/// Running Pods are left as they are until the spec is corrected.
model::ClusterStatus refuse(const model::RayCluster& cluster, const Problems& problems, Time now,
                            Plan& plan) {
  const Event event = refusal_event(model::kRayCluster, problems);
  model::ClusterStatus status = cluster.status;
  status.observed_generation = cluster.meta.generation;
  status.conditions.set(model::kSpecRefused, true, event.reason, event.message, now);
  if (status != cluster.status) plan.events.push_back(event);
  plan.waiting_for = "a valid spec";
  return status;
}

}  // namespace

Plan plan_cluster(JsonView object, const Inputs& inputs) {
  Plan plan;
  const auto cluster = model::RayCluster::from(object);
  // What it owns is the garbage collector's to remove.
  if (cluster.meta.deleting || !model::is_ours_to_manage(object["spec"])) return plan;

  const Problems problems = review(object);
  if (cluster.status.observed_generation != cluster.meta.generation) add_warning_event(problems, plan);
  model::ClusterStatus status = problems.has_errors() ? refuse(cluster, problems, inputs.now, plan)
                                                      : ClusterPlanner(cluster, inputs, plan).run();
  if (status != cluster.status) {
    status.last_update_time = inputs.now;
    plan.status = status.to_json();
  }
  return plan;
}

}  // namespace helio::plan
