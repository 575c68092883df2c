#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "model/annotations.h"
#include "plan/cluster/policies.h"
#include "plan/core/own_object.h"

namespace helio::plan {
namespace {

/// The groups whose `replicas` were last written from a manifest, and not by the autoscaler or by an edit.
std::set<std::string> applied_groups(JsonView cluster) {
  std::set<std::string> applied;
  Strings edited;
  for (const JsonView writer : cluster["metadata"]["managedFields"].items()) {
    const Strings groups = writer["groups"].texts();
    if (writer["operation"].text() == "Apply" ||
        is_one_of(writer["manager"].text(),
                  {"kubectl-client-side-apply", "argocd-controller", "helm", "helm-controller"})) {
      applied.insert(groups.begin(), groups.end());
    } else {
      edited.insert(edited.end(), groups.begin(), groups.end());
    }
  }
  for (const std::string& group : edited) applied.erase(group);
  return applied;
}

int64_t replicas_now(const model::GroupSpec& group, const Pods& workers) {
  const int64_t pods = std::ranges::count_if(workers, [&](const PodView* pod) {
    return pod->group == group.name && !pod->deleting && !pod->is_leaving();
  });
  return std::max(group.min_replicas, std::min(group.max_replicas, (pods + group.hosts - 1) / group.hosts));
}

}  // namespace

bool undo_reapplied_replicas(ClusterPass& pass) {
  const model::RayCluster& cluster = pass.cluster;
  const std::set<std::string> applied = applied_groups(pass.json);
  if (applied.empty()) return false;
  const Json before =
      parsed_or_null(parse_json, lookup(cluster.meta.annotations, annotation::kAppliedReplicas));
  if (JsonView(before)["generation"].integer() == cluster.meta.generation) return false;

  // Otherwise this generation may be the autoscaler's, whose other groups may still be gaining their Pods.
  const bool all_are_applied = applied.size() == cluster.spec.workers.size();
  Json record = JsonObject{{"generation", cluster.meta.generation}};
  Json groups = stored_worker_groups(pass.json);
  Strings kept;
  for (size_t i = 0; i < cluster.spec.workers.size(); ++i) {
    const model::GroupSpec& group = cluster.spec.workers[i];
    if (!applied.contains(group.name)) {
      for (const char* part : {"groups", "limits"})
        copy_members(JsonView(before)[part], {group.name}, value_at(record, {part}));
      continue;
    }
    value_at(record, {"groups", group.name}) = group.replicas;
    // With other limits, or while Pods are refused, the count of Pods is not the autoscaler's choice.
    const std::string limits =
        fmt::format("{} {} {}", group.min_replicas, group.max_replicas, group.suspended);
    value_at(record, {"limits", group.name}) = limits;
    const int64_t size = replicas_now(group, pass.pods.workers);
    const bool may_lack_pods =
        !all_are_applied || JsonView(before)["limits"][group.name].text_or(limits) != limits ||
        cluster.status.conditions.has_reason(model::kReplicaFailure, "FailedCreateWorkerPod");
    if (JsonView(before)["groups"][group.name].integer() != group.replicas ||
        (may_lack_pods && size < group.desired_replicas()) || size == group.desired_replicas() ||
        group.suspended || !cluster.status.conditions.is_true(model::kProvisioned))
      continue;
    value_at(groups.at(i), {"replicas"}) = size;
    kept.push_back(group.name + " at " + std::to_string(size));
  }
  const auto is_as_before = [&](const char* part) {
    return JsonView(before)[part].json() == JsonView(record)[part].json();
  };
  if (!all_are_applied && kept.empty() && is_as_before("groups") && is_as_before("limits")) return false;
  Patch patch = guarded_patch(cluster.meta, {"metadata", "annotations", annotation::kAppliedReplicas},
                              Json(to_json_text(record)));
  if (!kept.empty()) value_at(patch.changes, {"spec", "workerGroupSpecs"}) = std::move(groups);
  Action& action = pass.plan.actions.emplace_back(Action{.request = std::move(patch), .sequence = "applied"});
  if (kept.empty()) return false;
  action.why = "applying the same replicas again must not undo the autoscaler's work";
  action.event = {
      .reason = "KeptGroupSize",
      .message = "Kept " + join(kept, ", ") + ", as the applied manifest has the same replicas as before"};
  // A patch that is refused for good must not stop all scaling.
  return !cluster.status.conditions.has_reason(model::kReplicaFailure, "FailedUpdateRayCluster");
}

}  // namespace helio::plan
