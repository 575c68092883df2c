#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/annotations.h"
#include "model/cluster/tpu.h"
#include "plan/cluster/policies.h"
#include "plan/core/own_object.h"

namespace helio::plan {
namespace {

/// Longer than it takes to create the next few hosts of a slice, even when other clusters are queued first.
constexpr Duration kTimeBetweenHosts = 10s;
constexpr Duration kPauseAfterQuota = 30s;

std::string refusal_condition(const model::GroupSpec& group) {
  return std::string(model::kSliceRefused) + group.name;
}

void track_quotas(ClusterPass& pass) {
  model::Conditions& conditions = pass.status.conditions;
  std::map<std::string_view, Pods> by_group = pass.pods.workers_by_group();
  std::set<std::string> lacking;
  for (const model::GroupSpec& group : pass.cluster.spec.workers) {
    if (!model::has_tpu_slices(group) || pass.cluster.spec.suspended ||
        std::ssize(by_group[group.name]) >= group.desired_pods())
      continue;
    lacking.insert(refusal_condition(group));
    const auto refusal = std::ranges::find(pass.refusals, creation_sequence(group), &Refusal::sequence);
    if (refusal == pass.refusals.end() || refusal->cause != RefusalCause::kQuotaExceeded) continue;
    // The pause counts from when the condition began.
    conditions.remove(refusal_condition(group));
    pass.set(refusal_condition(group), true, "QuotaExceeded",
             fmt::format("A slice of {} hosts does not fit, so none of it is kept: {}", group.hosts,
                         refusal->message));
  }
  for (const model::Condition& condition : pass.cluster.status.conditions.all()) {
    if (condition.type.starts_with(model::kSliceRefused) && !lacking.contains(condition.type))
      conditions.remove(condition.type);
  }
}

void track_autoscaling(ClusterPass& pass) {
  const std::optional<model::AutoscalingCaveat> caveat = model::tpu_autoscaling_caveat(pass.cluster.spec);
  const PodView* head = pass.pods.head();
  if (!caveat) {
    pass.status.conditions.remove(model::kSliceAutoscaling);
  } else if (!caveat->is_fatal && head != nullptr && head->as_head->limits_launches) {
    pass.set(model::kSliceAutoscaling, false, "LaunchesLimited",
             "The autoscaler in this head asks for ten Pods at a time, so it may never add a slice; replace "
             "the head Pod");
  } else {
    pass.set(model::kSliceAutoscaling, !caveat->is_fatal, caveat->reason, caveat->problem.text());
  }
}

void track_rewrites(ClusterPass& pass) {
  if (std::ranges::none_of(pass.pods.workers, &PodView::was_rewritten)) {
    pass.status.conditions.remove(model::kTpuPodsRewritten);
    return;
  }
  const std::string message =
      "A webhook has overwritten the affinity or the subdomain of TPU Pods. If that is Google's, it is not "
      "needed: delete the MutatingWebhookConfiguration kuberay-tpu-mutating-webhook-cfg";
  if (!pass.status.conditions.is_true(model::kTpuPodsRewritten))
    pass.warn(std::string(model::kTpuPodsRewritten), message);
  pass.set(model::kTpuPodsRewritten, true, "OverwrittenByWebhook", message);
}

/// The annotation is like "a=0,2 b=1".
std::set<int64_t> recorded_indices(const model::RayCluster& cluster, const model::GroupSpec& group) {
  std::set<int64_t> indices;
  for (const std::string& entry : split(lookup(cluster.meta.annotations, annotation::kSliceIndices), ' ')) {
    if (!entry.starts_with(group.name + "=")) continue;
    for (const std::string& text : split(entry.substr(group.name.size() + 1), ',')) {
      if (const int64_t index = parse_integer(text).value_or(-1); index >= 0 && index <= INT32_MAX)
        indices.insert(index);
    }
  }
  return indices;
}

/// The autoscaler subtracts the Pods in workersToDelete and rounds down, but each Pod takes its whole slice
/// with it. If they span several slices, `replicas` stays too high and some slices would be recreated.
std::optional<int64_t> corrected_replicas(const model::GroupSpec& group, const Pods& pods) {
  std::set<std::string_view> all;
  std::set<std::string_view> listed;
  for (const PodView* pod : pods) {
    all.insert(pod->replica_name);
    if (std::ranges::count(group.workers_to_delete, pod->name) > 0) listed.insert(pod->replica_name);
  }
  const int64_t left = std::max<int64_t>(std::ssize(all) - std::ssize(listed), group.min_replicas);
  return group.desired_replicas() < std::ssize(all) && left < group.desired_replicas() ? std::optional(left)
                                                                                       : std::nullopt;
}

/// Lowers a `replicas` that the autoscaler left too high. Returns whether it planned that patch.
bool correct_autoscaler(ClusterPass& pass) {
  const model::ClusterSpec& spec = pass.cluster.spec;
  std::map<std::string_view, Pods> by_group = pass.pods.workers_by_group();
  for (size_t i = 0; i < spec.workers.size(); ++i) {
    const model::GroupSpec& group = spec.workers[i];
    const auto replicas =
        model::has_tpu_slices(group) ? corrected_replicas(group, by_group[group.name]) : std::nullopt;
    if (!replicas) continue;
    Json groups = spec["workerGroupSpecs"].json();
    value_at(groups.at(i), {"replicas"}) = *replicas;
    pass.plan.actions.push_back(
        {.request = guarded_patch(pass.cluster.meta, {"spec", "workerGroupSpecs"}, std::move(groups)),
         .why = "the autoscaler is removing more slices than it has counted",
         .is_prerequisite = true,
         .event =
             Event{.reason = "CorrectedGroupSize",
                   .message = fmt::format(
                       "Lowered the replicas of {} to {}, as each Pod in workersToDelete costs its slice",
                       group.name, *replicas)}});
    return true;
  }
  return false;
}

}  // namespace

void observe_slices(ClusterPass& pass) {
  track_quotas(pass);
  track_autoscaling(pass);
  track_rewrites(pass);
}

Trouble slice_trouble(ClusterPass& pass, const model::GroupSpec& group, const Pods& pods) {
  if (const model::Condition* refused = pass.status.conditions.find(refusal_condition(group)))
    return {refused->reason, refused->message};
  if (const auto foreign = pass.pods.foreign_slice_hosts.find(group.name);
      foreign != pass.pods.foreign_slice_hosts.end()) {
    return {"EarlierHostRemains",
            fmt::format("Pod {}, of an earlier cluster of this name, still has a host's name",
                        foreign->second->name)};
  }
  return stuck_host_trouble(pass, pods);
}

Trouble stuck_host_trouble(ClusterPass& pass, const Pods& pods) {
  for (const PodView* pod : pods) {
    if (!pod->is_tpu_slice_host || !pod->deleting || !pass.reached(overdue_at(*pod))) continue;
    return {"HostStuckTerminating",
            fmt::format("Pod {} is past its grace period, and its slice is not replaced while it may still "
                        "run. If its node is dead, delete that Node",
                        pod->name)};
  }
  return {};
}

void adapt_to_slices(ClusterPass& pass, const model::GroupSpec& group, ScalingPolicy& policy) {
  policy.keeps_lowest_indices = model::is_multislice(group);
  if (!model::has_tpu_slices(group)) return;
  policy.is_atomic = true;
  if (!policy.keeps_lowest_indices) policy.places = recorded_indices(pass.cluster, group);
  if (pass.pods.foreign_slice_hosts.contains(group.name)) policy.max_additions = 0;
  policy.recently = pass.inputs.now - kTimeBetweenHosts;
  // Groups retry one after another, or each could take the part of the quota that the other needs.
  const auto turn = &group - pass.cluster.spec.workers.data();
  const model::Condition* refused = pass.status.conditions.find(refusal_condition(group));
  policy.is_over_quota =
      refused != nullptr && !pass.reached(refused->since() + kPauseAfterQuota + (turn * kTimeBetweenHosts));
}

void keep_slice_records(ClusterPass& pass, const std::vector<Scaling>& scalings) {
  if (pass.cluster.spec.autoscaling && correct_autoscaler(pass)) return;
  Strings entries;
  for (size_t i = 0; i < scalings.size(); ++i) {
    const model::GroupSpec& group = pass.cluster.spec.workers[i];
    if (!scalings[i].places.empty() && model::has_tpu_slices(group))
      entries.push_back(fmt::format("{}={}", group.name, fmt::join(scalings[i].places, ",")));
  }
  const std::string record = join(entries, " ");
  if (record == lookup(pass.cluster.meta.annotations, annotation::kSliceIndices)) return;
  pass.plan.actions.push_back(
      {.request = guarded_patch(pass.cluster.meta, {"metadata", "annotations", annotation::kSliceIndices},
                                record.empty() ? Json() : Json(record)),
       .sequence = "slices"});
}

}  // namespace helio::plan
