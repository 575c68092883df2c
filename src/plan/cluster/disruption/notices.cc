#include <algorithm>

#include <fmt/format.h>

#include "model/annotations.h"
#include "model/cluster/tpu.h"
#include "model/kinds.h"
#include "plan/cluster/policies.h"
#include "render/labels.h"

namespace helio::plan {
namespace {

/// A notice that the Pod does not record yet.
Notice new_notice(const ClusterPass& pass, const PodView& pod) {
  // A Pod that found no better node stays until it is evicted, since its replacement would land there too.
  if (pod.notice || pod.deleting || pod.node.empty() || pod.is_on_avoided_node) return {};
  return pass.inputs.observed.notice_on(pod.node);
}

void retire_with_notice(const PodView& pod, const Notice& notice, Draining& draining) {
  draining.retire(pod, "the end of its node is announced by " + notice.cause,
                  {{annotation::kNotice, notice.cause}}, notice.time_left);
}

void see_off(ClusterPass& pass, const model::GroupSpec& group, const PodView& pod, Draining& draining) {
  if (group.suspended || std::ranges::count(group.workers_to_delete, pod.name) > 0) {
    pass.remove(pod, group.suspended ? "its group is suspended" : "it is in workersToDelete");
  } else if (const Notice notice = new_notice(pass, pod)) {
    const size_t before = pass.plan.actions.size();
    retire_with_notice(pod, notice, draining);
    // If the notice went before the Pod had recorded it, the replacement would be removed as surplus.
    if (pass.plan.actions.size() > before) pass.plan.actions.back().is_prerequisite = true;
  } else if (!pod.is_leaving()) {
    draining.retire(pod, "another host of its replica is leaving", {{annotation::kSurplus, "true"}});
  } else {
    draining.retire(pod, pod.notice ? "its node is ending" : "it is no longer needed");
  }
}

/// A service may have started this cluster in order to leave the node of another one's head.
Pods heads_of_same_service(const ClusterPass& pass) {
  const ObjectMeta& meta = pass.cluster.meta;
  const Observed& observed = pass.inputs.observed;
  Pods heads;
  if (meta.controller.kind != model::kRayService) return heads;
  for (const StoredObject* other : observed.indexed(model::kRayCluster, meta.ref.ns, meta.controller.name)) {
    if (other->name != meta.ref.name)
      std::ranges::copy_if(observed.pods(meta.ref.ns, other->name), std::back_inserter(heads),
                           &PodView::is_head);
  }
  return heads;
}

}  // namespace

std::set<int64_t> see_off_leaving_replicas(ClusterPass& pass, const model::GroupSpec& group, Pods& pods,
                                           Draining& draining) {
  std::set<int64_t> indices;
  std::set<const PodView*> leaving;
  const auto leaves = [&](const PodView* pod) { return pod->is_leaving() || new_notice(pass, *pod); };
  if (std::ranges::none_of(pods, leaves)) return indices;
  // A TPU host keeps its place until it is gone, since its index is its identity.
  const bool keeps_place = model::TpuRequest::of(group).has_value();
  for (const Pods& replica : split_into_replicas(pods)) {
    if (std::ranges::none_of(replica, leaves)) continue;
    for (const PodView* pod : replica) {
      if (keeps_place) {
        if (const Notice notice = new_notice(pass, *pod)) retire_with_notice(*pod, notice, draining);
        continue;
      }
      see_off(pass, group, *pod, draining);
      leaving.insert(pod);
      indices.insert(pod->replica_index.value_or(-1));
    }
  }
  std::erase_if(pods, [&](const PodView* pod) { return leaving.contains(pod); });
  return indices;
}

void avoid_ending_nodes(const ClusterPass& pass, Json& pod) {
  constexpr size_t kMostNodes = 32;
  constexpr int kHighestWeight = 100;
  std::set<std::string> nodes;
  const auto avoid = [&](const PodView& one) {
    if (nodes.size() < kMostNodes && pass.inputs.observed.notice_on(one.node)) nodes.insert(one.node);
  };
  for (const PodView* worker : pass.pods.workers) {
    if (worker->is_leaving() || new_notice(pass, *worker)) avoid(*worker);
  }
  for (const PodView* head : heads_of_same_service(pass)) avoid(*head);
  if (nodes.empty()) return;
  Json term = JsonObject{{"weight", kHighestWeight}};
  for (const std::string& node : nodes)
    array_at(term, {"preference", "matchFields"})
        .push_back(
            JsonObject{{"key", "metadata.name"}, {"operator", "NotIn"}, {"values", to_json(Strings{node})}});
  array_at(pod, {"spec", "affinity", "nodeAffinity", "preferredDuringSchedulingIgnoredDuringExecution"})
      .push_back(std::move(term));
}

void follow_notice_of_head(ClusterPass& pass) {
  const PodView* head = pass.pods.head();
  if (head == nullptr || head->deleting || head->node.empty()) return;
  const Notice notice = pass.inputs.observed.notice_on(head->node);
  if (notice && !head->notice) {
    const Time until =
        pass.inputs.now + std::min(pass.options.drain_timeout, notice.time_left.value_or(Duration::max()));
    const size_t before = pass.plan.actions.size();
    pass.annotate(*head,
                  {{annotation::kNotice, notice.cause}, {annotation::kDrainUntil, format_time(until)}});
    if (pass.plan.actions.size() > before)
      pass.plan.actions.back().event = {
          true, "HeadNodeEnding",
          fmt::format("The end of node {}, which has the head, is announced by {}", head->node,
                      notice.cause)};
  } else if (!notice && head->notice) {
    for (const char* key : {annotation::kDrainUntil, annotation::kNotice})
      pass.edit(*head, "annotations", key, nullptr);
  }
}

void release_deleted_pods(ClusterPass& pass) {
  const bool all_go =
      pass.cluster.meta.deleting || pass.cluster.status.conditions.is_true(model::kClusterSuspending);
  for (const Pods* pods : {&pass.pods.heads, &pass.pods.workers}) {
    for (const PodView* pod : *pods) {
      if (pod->deleting && pod->is_held && (all_go || !pod->is_evicted))
        pass.edit(*pod, "labels", render::label::kHold, nullptr);
    }
  }
}

}  // namespace helio::plan
