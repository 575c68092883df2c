#include "plan/cluster/pass.h"

#include <algorithm>

#include <fmt/format.h>

#include "plan/core/owned_resources.h"
#include "plan/job/lookup.h"
#include "render/pod/fingerprint.h"

namespace helio::plan {

ClusterPass::ClusterPass(const model::RayCluster& stored, JsonView stored_json, const Inputs& given)
    : Pass(stored, stored_json, given),
      options(model::ClusterOptions::from(stored.meta.annotations)),
      pods(ClusterPods::of(stored.meta, given)),
      refusals(given.refusals),
      head_hash_(render::template_hash(stored, stored.spec.head)) {
  options.replace_head = options.replace_head && may_replace_head();
  // The first refusal goes into ReplicaFailure, from which the next pass learns that Pods cannot be created.
  std::ranges::stable_partition(
      refusals, [](const Refusal& one) { return one.verb == Verb::kCreate && one.subject.ends_with("Pod"); });
  for (const model::GroupSpec& group : stored.spec.workers)
    worker_hashes_[group.name] = render::template_hash(stored, group);
}

bool ClusterPass::has_room() const { return plan.actions.size() < kMaxActionsPerPass; }

ObjectRef ClusterPass::ref_of(const PodView& pod) const {
  return {"v1", "Pod", cluster.meta.ref.ns, pod.name, pod.uid};
}

void ClusterPass::remove(const PodView& pod, const std::string& why) {
  if (pod.deleting || !has_room()) return;
  const bool all_go = cluster.meta.deleting || cluster.status.conditions.is_true(model::kClusterSuspending);
  const std::string role = pod.is_head ? "Head" : "Worker";
  plan.actions.push_back({.request = Delete{ref_of(pod)},
                          .subject = all_go ? "Pod" : role + "Pod",
                          .sequence = pod.name,
                          .why = why});
}

void ClusterPass::finish_deletions() {
  constexpr Duration kTimeForBothSteps = 2s;
  for (const PodView* pod : inputs.observed.pods(cluster.meta.ref.ns, cluster.meta.ref.name)) {
    if (pod->is_half_deleted && reached(pod->gone_by + kTimeForBothSteps) && has_room())
      plan.actions.push_back({.request = Delete{ref_of(*pod)}, .sequence = pod->name});
  }
}

void ClusterPass::annotate(const PodView& pod, const StringMap& annotations, const std::string& why) {
  if (pod.deleting || !has_room()) return;
  Json changes;
  value_at(changes, {"metadata", "annotations"}) = to_json(annotations);
  Action action{.request = Patch{ref_of(pod), std::move(changes)}, .sequence = pod.name, .why = why};
  if (!why.empty())
    action.event = {.reason = "DrainingWorkerPod",
                    .message = fmt::format("Draining Pod {}/{}: {}", cluster.meta.ref.ns, pod.name, why)};
  plan.actions.push_back(std::move(action));
}

void ClusterPass::edit(const PodView& pod, std::string_view part, std::string_view key, Json value) {
  if (has_room())
    plan.actions.push_back(
        {.request = metadata_patch(ref_of(pod), part, key, std::move(value)), .sequence = pod.name});
}

bool ClusterPass::is_outdated(const PodView& pod) const {
  const std::string wanted = pod.is_head ? head_hash_ : lookup(worker_hashes_, pod.template_group());
  return !pod.template_hash.empty() && pod.template_hash != wanted;
}

bool ClusterPass::must_recreate() const {
  if (!cluster.spec.recreates_on_edit() || pods.heads.empty()) return false;
  const std::string& made_from = pods.heads.front()->as_head->recreate_hash;
  return !made_from.empty() && made_from != render::recreate_hash(cluster.spec);
}

bool ClusterPass::may_replace_head() const {
  if (!cluster.status.conditions.is_true(model::kProvisioned))
    return cluster.status.state == model::kStateSuspended || !has_head_of_a_job();
  return lookup(cluster.meta.annotations, model::kNoSecondHead) != "true" && !has_head_of_a_job();
}

bool ClusterPass::has_head_of_a_job() const {
  if (model::is_fault_tolerant(cluster.spec, cluster.meta.annotations)) return false;
  const std::optional<model::JobStatus> job = status_of_job_with(inputs.observed, cluster.meta);
  return job && (has_ended(job->phase) || !job->ray_status.empty());
}

bool ClusterPass::head_is_ready() const {
  return pods.head() != nullptr && pods.head()->ready && !pods.head()->deleting;
}

std::string creation_sequence(const model::GroupSpec& group) {
  return group.is_head ? "head" : "group " + group.name;
}

}  // namespace helio::plan
