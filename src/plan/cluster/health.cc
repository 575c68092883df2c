#include <algorithm>

#include <fmt/format.h>

#include "plan/cluster/policies.h"
#include "plan/cluster/scaling/fallback.h"

namespace helio::plan {
namespace {

constexpr Duration kShortestBackoff = 10s;
constexpr Duration kLongestBackoff = 5min;

bool serves(const PodView* pod) {
  return pod->ready && !pod->deleting && (pod->is_head || !pod->drain_until);
}

bool has_failed(const PodView* pod) {
  return pod->phase == PodView::Phase::kEnded && !pod->deleting && !pod->drain_until;
}

Trouble describe(const PodView& pod) {
  const Trouble trouble = pod.trouble ? *pod.trouble : Trouble{"PodEnded", "it has ended"};
  return {trouble.reason, fmt::format("Pod {}: {}", pod.name, trouble.message)};
}

Trouble describe(const Refusal& refusal) {
  if (refusal.cause == RefusalCause::kQuotaNeedsAmounts) return {"QuotaNeedsAmounts", refusal.message};
  const bool is_quota =
      refusal.cause == RefusalCause::kQuotaExceeded || refusal.cause == RefusalCause::kQuotaOther;
  return {is_quota ? "QuotaExceeded" : "Failed" + to_string(refusal.verb) + refusal.subject, refusal.message};
}

/// Why the head is missing or stuck. A terminating head may still run until its Pod or Node is gone.
Trouble head_trouble(ClusterPass& pass) {
  const PodView* head = pass.pods.head();
  if (pass.pods.heads.size() > 1 || pass.pods.foreign_head != nullptr) {
    const model::Condition& said = *pass.status.conditions.find(model::kHeadPodReady);
    return {said.reason, said.message};
  }
  if (head == nullptr && !pass.may_replace_head()) {
    return {"HeadLost", pass.has_head_of_a_job()
                            ? "it is gone, and another would not know its job"
                            : "it is gone, and ray.io/disable-provisioned-head-restart forbids another"};
  }
  if (head == nullptr || !head->deleting || !pass.reached(overdue_at(*head))) return {};
  return {
      "HeadStuckTerminating",
      fmt::format(
          "Pod {} is past its grace period, and is not replaced while it may still run. If its node is dead, "
          "delete that Node",
          head->name)};
}

/// Why a group has too few ready Pods. Empty if the rest are only starting.
Trouble group_trouble(ClusterPass& pass, const model::GroupSpec& group, const Pods& pods) {
  if (Trouble trouble = group.is_head ? head_trouble(pass) : slice_trouble(pass, group, pods)) return trouble;
  if (Trouble trouble = fallback_trouble(pass, group, pods)) return trouble;
  const auto refusal = std::ranges::find(pass.refusals, creation_sequence(group), &Refusal::sequence);
  if (refusal != pass.refusals.end()) return describe(*refusal);
  const auto stuck = std::ranges::find_if(pods, [](const PodView* pod) {
    return has_failed(pod) || (pod->trouble && !pod->deleting && !pod->drain_until);
  });
  return stuck == pods.end() ? Trouble() : describe(**stuck);
}

/// Maintains PodsFailing. The condition outlives each failed Pod, because the back-off grows with its age.
void track_failures(ClusterPass& pass) {
  Pods all = pass.pods.heads;
  all.insert(all.end(), pass.pods.workers.begin(), pass.pods.workers.end());
  if (const auto failed = std::ranges::find_if(all, has_failed); failed != all.end()) {
    const Trouble trouble = describe(**failed);
    pass.set(model::kPodsFailing, true, trouble.reason, trouble.message);
    return;
  }
  const model::Condition* failing = pass.status.conditions.find(model::kPodsFailing);
  if (failing == nullptr) return;
  // A replacement counts only once it is ready. Pods that predate the failures are unready for other reasons.
  const auto is_undecided = [since = failing->since()](const PodView* pod) {
    return pod->deleting || (!pod->ready && pod->created_at >= since);
  };
  const bool more_to_come = std::ssize(all) <= pass.status.desired_workers && pass.refusals.empty();
  if (pass.cluster.spec.suspended || (!more_to_come && std::ranges::none_of(all, is_undecided))) {
    pass.status.conditions.remove(model::kPodsFailing);
  }
}

/// Returns the first group's reason, with a message that lists every group's cause.
Trouble find_causes(ClusterPass& pass, bool& all_serve) {
  std::map<std::string_view, Pods> workers = pass.pods.workers_by_group();
  Trouble found;
  Strings causes;
  for (const model::GroupSpec* group : pass.cluster.spec.groups()) {
    const Pods& pods = group->is_head ? pass.pods.heads : workers[group->name];
    if (std::ranges::count_if(pods, serves) >= group->desired_pods()) continue;
    all_serve = false;
    const Trouble trouble = group_trouble(pass, *group, pods);
    if (!trouble) continue;
    if (!found) found.reason = trouble.reason;
    causes.push_back(fmt::format("{} ({}): {}", creation_sequence(*group), trouble.reason, trouble.message));
  }
  found.message = join(causes, "; ");
  return found;
}

/// Sets the Ready condition. Returns whether something is stuck.
bool track_ready(ClusterPass& pass) {
  const model::Conditions& conditions = pass.status.conditions;
  if (conditions.is_true(model::kClusterSuspending) || conditions.is_true(model::kClusterSuspended)) {
    Trouble stuck = pass.pods.heads.empty() ? Trouble() : head_trouble(pass);
    if (!stuck) stuck = stuck_host_trouble(pass, pass.pods.workers);
    pass.set(model::kReady, false, stuck ? stuck.reason : "Suspended",
             stuck ? stuck.message : "The cluster is suspended");
    return false;
  }
  bool all_serve = pass.head_is_ready();
  Trouble trouble = find_causes(pass, all_serve);
  if (all_serve) {
    pass.set(model::kReady, true, "AllPodsReady", "");
    return false;
  }
  if (!trouble && !pass.refusals.empty()) trouble = describe(pass.refusals.front());
  if (const model::Condition* failing = conditions.find(model::kPodsFailing);
      !trouble && failing != nullptr) {
    trouble = {failing->reason, failing->message};
  }
  const bool is_stuck = static_cast<bool>(trouble);
  if (!is_stuck)
    trouble = {"PodsStarting", pass.head_is_ready() ? "Waiting for workers" : "Waiting for the head"};
  pass.set(model::kReady, false, trouble.reason, trouble.message);
  pass.plan.waiting_for = trouble.message;
  return is_stuck;
}

void track_updates(ClusterPass& pass, bool is_stuck) {
  const auto is_outdated = [&](const PodView* pod) { return !pod->deleting && pass.is_outdated(*pod); };
  const int64_t heads = std::ranges::count_if(pass.pods.heads, is_outdated);
  const int64_t workers = std::ranges::count_if(pass.pods.workers, is_outdated);
  if (heads + workers == 0) {
    pass.set(model::kUpToDate, true, "AllPodsUpToDate", "");
    return;
  }
  const std::string count =
      fmt::format("{} of {} out of date{}", heads + workers,
                  counted(std::ssize(pass.pods.heads) + std::ssize(pass.pods.workers), "Pod"),
                  heads > 0 ? ", the head included" : "");
  if (pass.cluster.spec.recreates_on_edit()) {
    pass.set(model::kUpToDate, false, pass.must_recreate() ? "Recreating" : "NotRecreated", count);
  } else if (workers > 0 && !pass.options.rolling_update) {
    pass.set(model::kUpToDate, false, "NoUpdateStrategy",
             count + ". Set heliostat.dev/update-strategy to RollingUpdate to replace workers");
  } else if (workers == 0 && !pass.options.replace_head) {
    pass.set(model::kUpToDate, false, "HeadNotReplaced",
             count + ". Set heliostat.dev/replace-head to true to replace it");
  } else {
    pass.set(model::kUpToDate, false, is_stuck ? "RollingUpdateStalled" : "RollingUpdate",
             is_stuck ? count + ". The Ready condition says why" : count);
  }
}

}  // namespace

void observe_health(ClusterPass& pass) {
  // No event marks when a worker on a dead node becomes overdue, so schedule a pass for then.
  for (const PodView* pod : pass.pods.workers) {
    if (pod->deleting) pass.reached(overdue_at(*pod));
  }
  track_failures(pass);
  track_updates(pass, track_ready(pass));
}

void report_progress(ClusterPass& pass) {
  model::Conditions& conditions = pass.status.conditions;
  conditions.set_from(model::kStalled, conditions.find(model::kSpecRefused), pass.inputs.now);
  const model::Condition* update = conditions.find(model::kUpToDate);
  const bool is_updating = update != nullptr && !conditions.is_true(model::kStalled) &&
                           is_one_of(update->reason, {"RollingUpdate", "RollingUpdateStalled", "Recreating"});
  conditions.set_from(model::kReconciling, is_updating ? update : nullptr, pass.inputs.now);
}

Time kept_until(const ClusterPass& pass, const PodView& pod) {
  // The template has been edited, which may fix the failure, so do not wait.
  if (pass.is_outdated(pod)) return {};
  // Each Pod is kept for as long as the failures had lasted when it was created, so the delays double.
  const model::Condition* failing = pass.status.conditions.find(model::kPodsFailing);
  const Duration streak = failing != nullptr ? pod.created_at - failing->since() : 0s;
  return pod.created_at + std::clamp(streak, kShortestBackoff, kLongestBackoff);
}

}  // namespace helio::plan
