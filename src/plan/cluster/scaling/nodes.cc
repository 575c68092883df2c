#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "model/annotations.h"
#include "plan/cluster/policies.h"
#include "plan/cluster/redis.h"
#include "plan/cluster/scaling/draining.h"
#include "plan/cluster/scaling/fallback.h"
#include "plan/cluster/scaling/scaling.h"
#include "plan/core/own_object.h"
#include "render/labels.h"
#include "render/object.h"
#include "render/pod/fingerprint.h"
#include "render/pod/pod.h"

namespace helio::plan {
namespace {

/// The `Action::slot` of a new Pod. Without index labels the indices restart from 0 in each pass, so the
/// count of up-to-date Pods is added to tell a new Pod from a retry of the last one.
std::string slot_of(const ClusterPass& pass, const layout::Node& node, std::string_view replica_name) {
  const model::GroupSpec& group = *node.group;
  std::string place = fmt::format("{}/{}/{}", group.name, node.replica, node.host);
  if (group.is_head ||
      (render::has_index_labels(group, pass.inputs.settings.render) && !replica_name.empty()))
    return place;
  return fmt::format("{}/{}", place, std::ranges::count_if(pass.pods.workers, [&](const PodView* pod) {
                       return pod->group == group.name && !pass.is_outdated(*pod);
                     }));
}

/// `made_from` is the node's own group, or the one that it falls back to.
void create(ClusterPass& pass, const layout::Node& node, std::string_view replica_name,
            const model::GroupSpec& made_from) {
  if (!pass.has_room()) return;
  const model::GroupSpec& group = *node.group;
  Json pod = render::ray_pod(pass.cluster, {&made_from, node.replica, node.host}, replica_name,
                             pass.inputs.settings.render, pass.pods.head_auth());
  pin_new_pod(pass, made_from, pod);
  avoid_ending_nodes(pass, pod);
  if (&made_from != &group) {
    render::set_annotations(pod, {{annotation::kStandsIn, group.name + "=" + made_from.name}});
    // Ray's autoscaler goes by this label, and would ask again for a replica that it does not find.
    if (pass.cluster.spec.autoscaling) render::set_labels(pod, {{render::label::kGroup, group.name}});
  }
  pass.plan.actions.push_back(
      {.request = Create{std::move(pod)},
       .subject = group.is_head ? "HeadPod" : "WorkerPod",
       .sequence = creation_sequence(group),
       .slot = slot_of(pass, node, replica_name) + (&made_from != &group ? made_from.name : "")});
}

/// Deletes all Pods for a Recreate upgrade, and returns true. The head goes last, as its hash shows the edit.
bool recreate_if_edited(ClusterPass& pass) {
  if (!pass.must_recreate()) return false;
  const std::string why = "the spec has changed, and the upgrade strategy is Recreate";
  const size_t first = pass.plan.actions.size();
  for (const PodView* pod : pass.pods.workers) pass.remove(*pod, why);
  for (Action& action : std::span(pass.plan.actions).subspan(first)) action.is_prerequisite = true;
  for (const PodView* pod : pass.pods.heads) pass.remove(*pod, why);
  return true;
}

void keep_head(ClusterPass& pass) {
  if (pass.pods.heads.empty() && pass.pods.foreign_head == nullptr && pass.may_replace_head() &&
      !awaits_cleanup_of_its_keys(pass))
    create(pass, {.group = &pass.cluster.spec.head}, "", pass.cluster.spec.head);
  for (const PodView* head : pass.pods.heads) {
    if (head->phase == PodView::Phase::kEnded) {
      if (pass.reached(kept_until(pass, *head)))
        pass.remove(*head, "it has ended" + (head->trouble ? ": " + head->trouble->message : ""));
    } else if (pass.options.replace_head && pass.is_outdated(*head)) {
      pass.remove(*head, "it is out of date");
    }
  }
}

/// Raises `replicas` during a roll-out, so that drained replicas are replaced. Applying a manifest resets
/// what the autoscaler had raised, and the autoscaler itself lowers `replicas` when it sees a drained node.
void keep_autoscaled_sizes(ClusterPass& pass, const std::vector<Scaling>& scalings) {
  Json groups;
  Strings raised;
  for (size_t i = 0; i < scalings.size(); ++i) {
    const model::GroupSpec& group = pass.cluster.spec.workers[i];
    const int64_t size = std::min(scalings[i].size_to_keep, group.max_replicas);
    if (size <= group.desired_replicas()) continue;
    if (raised.empty()) groups = stored_worker_groups(pass.json);
    value_at(groups.at(i), {"replicas"}) = size;
    raised.push_back(fmt::format("{} to {}", group.name, size));
  }
  if (raised.empty()) return;
  const std::string message = fmt::format(
      "Raised the replicas of {}, so that the roll-out keeps the autoscaled size", join(raised, ", "));
  pass.plan.actions.push_back(
      {.request = guarded_patch(pass.cluster.meta, {"spec", "workerGroupSpecs"}, std::move(groups)),
       .why = "a roll-out must not shrink an autoscaled group",
       .is_prerequisite = true,
       .event = Event{.reason = "KeptGroupSize", .message = message}});
}

ScalingPolicy policy_of(ClusterPass& pass, Draining& draining) {
  const Settings& settings = pass.inputs.settings;
  const model::Condition* failure = pass.cluster.status.conditions.find(model::kReplicaFailure);
  // A head that is about to be replaced cannot drain anything, and new workers may need the new one.
  const bool head_stays =
      pass.head_is_ready() && !(pass.options.replace_head && pass.is_outdated(*pass.pods.head()));
  return {
      .remove_any_surplus = !pass.cluster.spec.autoscaling || settings.delete_any_surplus_when_autoscaling,
      .creation_is_failing = failure != nullptr && failure->reason == "FailedCreateWorkerPod",
      .places = {},
      .head_is_ready = head_stays,
      .max_additions = kMaxAdditionsPerGroup,
      .entropy = pass.inputs.entropy,
      .is_outdated = [&pass](const PodView& pod) { return pass.is_outdated(pod); },
      .is_backing_off = [&pass](const PodView& pod) { return !pass.reached(kept_until(pass, pod)); },
      .is_busy = [&draining](const PodView& pod) { return draining.is_busy(pod); }};
}

/// Drains the workers that have the template of a group which is gone or suspended.
void retire_orphaned_stand_ins(ClusterPass& pass, const Pods& pods, Draining& draining) {
  for (const PodView* pod : pods) {
    const model::GroupSpec* lender = pod->made_from ? pass.cluster.spec.find_group(*pod->made_from) : nullptr;
    if (pod->made_from && !pod->drain_until && (lender == nullptr || lender->suspended))
      draining.retire(*pod, fmt::format("{}, which it fell back to, is gone or suspended", *pod->made_from));
  }
}

void keep_workers(ClusterPass& pass, Draining& draining) {
  Fallback fallback(pass);
  const ScalingPolicy common = policy_of(pass, draining);
  std::map<std::string_view, Pods> by_group = pass.pods.workers_by_group();
  std::vector<Scaling> scalings;
  for (const model::GroupSpec& group : pass.cluster.spec.workers) {
    Pods& pods = by_group[group.name];
    replace_workers_of_another_auth_mode(pass, group, pods);
    replace_workers_of_another_tls_mode(pass, pods);
    ScalingPolicy policy = common;
    policy.leaving = see_off_leaving_replicas(pass, group, pods, draining);
    policy.room = fallback.own_room(group);
    retire_orphaned_stand_ins(pass, pods, draining);
    fallback.move_on(group, pods, draining);
    policy.index_labels = render::has_index_labels(group, pass.inputs.settings.render);
    adapt_to_slices(pass, group, policy);
    policy.max_unavailable = pass.options.unavailable_of(
        std::max(group.desired_replicas(), policy.remove_any_surplus ? 0 : std::ssize(pods) / group.hosts));
    scalings.push_back(scale_group(group, pods, policy));
    by_group.erase(group.name);
  }
  if (!common.remove_any_surplus) keep_autoscaled_sizes(pass, scalings);
  keep_slice_records(pass, scalings);
  for (const Scaling& scaling : scalings) {
    for (const auto& [pod, why] : scaling.remove) pass.remove(*pod, why);
    for (const auto& [pod, why] : scaling.retire) draining.retire(*pod, why);
    for (const auto& [pod, why] : scaling.shrink)
      draining.retire(*pod, why, {{annotation::kSurplus, "true"}});
  }
  for (const auto& [removed_group, pods] : by_group) {
    for (const PodView* pod : pods) {
      if (!pod->deleting)
        draining.retire(*pod, fmt::format("its group, {}, is not in the spec", removed_group));
    }
  }
  // Round-robin, so that groups whose Pods are refused cannot fill every pass.
  for (size_t turn = 0; turn < kMaxAdditionsPerGroup; ++turn) {
    for (const Scaling& scaling : scalings) {
      if (turn >= scaling.add.size()) continue;
      const NewWorker& worker = scaling.add[turn];
      create(pass, worker.node, worker.replica_name, fallback.template_for(worker));
    }
  }
}

/// Annotates Pods that another operator created with the current spec's hashes, so they count as up to date.
void adopt(ClusterPass& pass) {
  std::map<std::string_view, Pods> by_group = pass.pods.workers_by_group();
  for (const model::GroupSpec* group : pass.cluster.spec.groups()) {
    for (const PodView* pod : group->is_head ? pass.pods.heads : by_group[group->name]) {
      if (!pass.has_room()) return;
      if (!pod->template_hash.empty() && !(pod->is_head && pod->as_head->recreate_hash.empty())) continue;
      StringMap marks = render::fingerprints(pass.cluster, *group);
      if (!pod->template_hash.empty()) marks.erase(annotation::kTemplateHash);
      pass.annotate(*pod, marks);
    }
  }
}

}  // namespace

void keep_nodes(ClusterPass& pass) {
  if (undo_reapplied_replicas(pass) || recreate_if_edited(pass)) return;
  if (pass.pods.heads.empty() && !pass.may_replace_head() && pass.has_head_of_a_job()) {
    remove_all_pods(pass, "its head is gone, and so is the job that the cluster was made for");
    return;
  }
  keep_head(pass);
  follow_notice_of_head(pass);
  Draining draining(pass);
  keep_workers(pass, draining);
  renew_certificates(pass, draining);
  deliver_node_labels(pass);
  draining.follow_deletions();
  close_kept_connections(pass);
  adopt(pass);
  keep_pins(pass, draining);
}

void remove_all_pods(ClusterPass& pass, const std::string& why) {
  for (const Pods* pods : {&pass.pods.heads, &pass.pods.workers}) {
    for (const PodView* pod : *pods) pass.remove(*pod, why);
  }
  pass.plan.waiting_for = "Pods to go";
}

}  // namespace helio::plan
