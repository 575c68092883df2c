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
    const std::optional<Refusal> obstacle = create_companions();
    if (obstacle) report(*obstacle);
    model::ClusterStatus status =
        observe_status(cluster_, pods_, obstacle ? &*obstacle : inputs_.refusal, inputs_);
    if (cluster_.status.conditions.is_true(model::kClusterSuspending)) {
      remove(pods_.heads, "Pod");
      remove(pods_.workers, "Pod");
      plan_.waiting_for = "Pods to go";
    } else if (!cluster_.spec.suspended && !obstacle) {
      keep_head();
      scale_workers();
      if (status.state != model::kStateReady) plan_.waiting_for = "Pods to be ready";
    }
    return status;
  }

 private:
  [[nodiscard]] bool has_room() const { return plan_.actions.size() < kMaxActionsPerPass; }

  /// Returns what is in the way of Pods, if anything: they would join another cluster through its head
  /// Service, or read the token of an earlier one. Any other object that exists already will do as it is.
  std::optional<Refusal> create_companions() {
    std::optional<Refusal> obstacle;
    for (Json& object :
         render::cluster_companions(cluster_, to_base64(inputs_.entropy), inputs_.settings.render)) {
      const ObjectRef ref = ObjectRef::of(object);
      const bool leads_to_head = ref.kind == "Service" && ref.name == render::head_service_name(cluster_);
      const Companion* existing = inputs_.surroundings.companion(ref);
      if (existing == nullptr) {
        plan_.actions.push_back(
            {Create{std::move(object)}, ref.kind, ref.kind + "/" + ref.name, leads_to_head});
      } else if (!existing->belongs_to(cluster_.meta) && (leads_to_head || is_predecessors(*existing))) {
        obstacle = {"Create", ref.kind, why_taken(*existing)};
      }
    }
    return obstacle;
  }

  [[nodiscard]] bool is_predecessors(const Companion& object) const {
    return object.controller.kind == model::kRayCluster && object.controller.name == cluster_.meta.ref.name;
  }

  [[nodiscard]] std::string why_taken(const Companion& object) const {
    const std::string what = fmt::format("{} {}", object.ref.kind, object.ref.name);
    if (is_predecessors(object))
      return what + " belongs to an earlier cluster of this name, and has yet to go";
    if (object.controller.uid.empty()) return what + " exists, and was not made for Ray; rename or delete it";
    return fmt::format("{} belongs to {} {}; rename one of the two", what, object.controller.kind,
                       object.controller.name);
  }

  void report(const Refusal& obstacle) {
    plan_.waiting_for = obstacle.message;
    keep_earlier(plan_.wake_at, inputs_.now + kLookAgainAfter);
    const model::Condition* known = cluster_.status.conditions.find(model::kReplicaFailure);
    if (known != nullptr && known->message == obstacle.message) return;
    plan_.events.push_back(
        {.is_warning = true, .reason = "FailedToCreate" + obstacle.subject, .message = obstacle.message});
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
        .index_labels = inputs_.settings.render.index_labels,
        .max_additions = kMaxActionsPerGroup,
        .entropy = inputs_.entropy};

    std::vector<std::vector<NewWorker>> additions;
    for (const model::GroupSpec& group : cluster_.spec.workers) {
      Scaling scaling = scale_group(group, by_group[group.name], policy);
      by_group.erase(group.name);
      remove(scaling.remove, "WorkerPod");
      additions.push_back(std::move(scaling.add));
    }
    for (const auto& [removed_group, pods] : by_group) remove(pods, "WorkerPod");
    // In turns, so that groups whose Pods are refused cannot fill every pass.
    for (size_t turn = 0; turn < kMaxActionsPerGroup; ++turn) {
      for (const std::vector<NewWorker>& group : additions) {
        if (turn < group.size()) create(group[turn].node, group[turn].replica_name);
      }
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
