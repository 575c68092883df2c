#include <algorithm>

#include "plan/core/owned_resources.h"
#include "plan/service/policies.h"
#include "render/labels.h"

namespace helio::plan {
namespace {

/// Whether the workers go on answering while a new head starts. Nothing until Serve has answered.
std::optional<bool> outlives_head(const Member& member, const PodView& head) {
  const model::RayCluster& cluster = *member.cluster;
  if (!model::is_fault_tolerant(cluster.spec, cluster.meta.annotations)) return false;
  if (member.report == nullptr) return std::nullopt;
  const auto needs_head = [&](const model::ReplicaPlaces& application) {
    return std::ranges::any_of(application,
                               [&](const Strings& pods) { return std::ranges::count(pods, head.name) > 0; });
  };
  const auto serves = [](const PodView* pod) { return pod->takes_requests && pod->ready && !pod->deleting; };
  return std::ranges::any_of(member.pods.workers, serves) &&
         std::ranges::none_of(member.report->replicas, needs_head);
}

/// A second cluster would share its state in Redis with the first.
bool has_fixed_storage(const model::RayCluster& cluster) {
  return model::is_fault_tolerant(cluster.spec, cluster.meta.annotations) &&
         (cluster.meta.annotations.contains(model::kStorageNamespace) ||
          cluster.spec["gcsFaultToleranceOptions"]["externalStorageNamespace"].exists());
}

void release(ServicePass& pass, const PodView& head) {
  const ObjectRef ref{"v1", "Pod", pass.service.meta.ref.ns, head.name, head.uid};
  pass.plan.actions.push_back(
      {.request = metadata_patch(ref, "labels", render::label::kHold, nullptr), .sequence = head.name});
}

bool is_held_back(const PodView* head) { return head != nullptr && head->is_evicted && head->is_held; }

}  // namespace

void follow_leaving_heads(ServicePass& pass) {
  if (const PodView* head = pass.pending.pods.head();
      is_held_back(head) && !gets_requests(pass, pass.status.pending.cluster_name))
    release(pass, *head);

  Member& active = pass.active;
  const PodView* head = active.pods.head();
  if (head == nullptr) return;
  // A head that found no better node waits for its eviction, since the next head would land there too.
  const bool heeds_notice = head->notice && !head->deleting && !head->is_on_avoided_node;
  if (!is_held_back(head) && !heeds_notice && !head->has_expiring_certificate(pass.inputs.now)) return;
  const std::optional<bool> outlives = outlives_head(active, *head);
  active.must_move =
      outlives == false && pass.upgrades() && !pass.has_given_up() && !has_fixed_storage(*active.cluster);
  const bool has_clients = head->ready && head->closed == PodView::Closed::kNothing;
  if (is_held_back(head) && (!head->ready || (outlives && !active.must_move && !has_clients)))
    release(pass, *head);
}

std::optional<bool> has_replicas_to_answer(const Member& member) {
  const PodView* head = member.pods.head();
  // Without fault tolerance, Serve's replicas end with their head.
  if ((head == nullptr || !head->is_serving()) &&
      !model::is_fault_tolerant(member.cluster->spec, member.cluster->meta.annotations))
    return false;
  if (member.report == nullptr || member.report->replicas.empty()) return std::nullopt;
  // Serve lists a replica for up to half a minute after its Pod has gone.
  std::set<std::string_view> alive = {""};
  for (const Pods* pods : {&member.pods.heads, &member.pods.workers}) {
    for (const PodView* pod : *pods) {
      if (pod->phase == PodView::Phase::kRunning) alive.insert(pod->name);
    }
  }
  const auto has_replica = [&](const Strings& pods) {
    return std::ranges::any_of(pods, [&](const std::string& name) { return alive.contains(name); });
  };
  return std::ranges::any_of(member.report->replicas, [&](const model::ReplicaPlaces& application) {
    return std::ranges::all_of(application, has_replica);
  });
}

}  // namespace helio::plan
