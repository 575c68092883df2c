#include <algorithm>

#include <fmt/format.h>

#include "model/annotations.h"
#include "plan/cluster/policies.h"
#include "plan/core/own_object.h"
#include "plan/job/lookup.h"

namespace helio::plan {
namespace {

std::optional<Time> idle_since(const model::ClusterStatus& status) {
  if (!status.conditions.is_true(model::kIdle)) return std::nullopt;
  return status.conditions.find(model::kIdle)->since();
}

/// Sets Idle to true. The idle time restarts after a job that ran between two polls, and with a new head,
/// which has no record of what its predecessor ran.
void note_idle(ClusterPass& pass, const UsageReport& report) {
  const Time last_use =
      std::max(pass.pods.head()->created_at,
               std::chrono::ceil<std::chrono::seconds>(report.last_job_end.value_or(Time())) + 0ms);
  const Time since = std::max(
      idle_since(pass.status).value_or(std::chrono::ceil<std::chrono::seconds>(pass.inputs.now)), last_use);
  if (idle_since(pass.status) != since) pass.status.conditions.remove(model::kIdle);
  pass.status.conditions.set(model::kIdle, true, "NothingRunning", "No job, driver or actor is running",
                             since);
}

/// A RayService or a pool always needs its cluster. A RayJob needs it until the job has ended.
bool is_needed_by_parent(const ClusterPass& pass) {
  if (!pass.cluster.meta.controller.kind.starts_with("Ray")) return false;
  const std::optional<model::JobStatus> job = status_of_job_with(pass.inputs.observed, pass.cluster.meta);
  return !job || !has_ended(job->phase);
}

void end_cluster(ClusterPass& pass, Duration timeout) {
  const ObjectMeta& meta = pass.cluster.meta;
  const bool deletes = pass.options.delete_when_idle;
  Patch suspension = guarded_patch(meta, {"spec", "suspend"}, true);
  value_at(suspension.changes, {"metadata", "annotations", annotation::kSuspendedWhenIdle}) = "true";
  Action action{.request = std::move(suspension),
                .sequence = "idle",
                .why = "it has been idle for " + format_duration(timeout)};
  if (deletes) action.request = Delete{meta.ref, meta.resource_version};
  action.event = {
      .reason = deletes ? "DeletedIdleCluster" : "SuspendedIdleCluster",
      .message = fmt::format("{} the cluster: {}", deletes ? "Deleted" : "Suspended", action.why)};
  pass.plan.actions.push_back(std::move(action));
}

}  // namespace

bool release_idle_finalizer(ClusterPass& pass) {
  if (!pass.cluster.meta.has_finalizer(model::kIdleFinalizer)) return false;
  Action action = set_finalizer(pass.cluster.meta, model::kIdleFinalizer, false);
  action.event = {.reason = "DeletedIdleRayCluster",
                  .message = "Ray's autoscaler deleted the cluster, which had no driver"};
  pass.plan.actions.push_back(std::move(action));
  return true;
}

void watch_for_idleness(ClusterPass& pass) {
  const model::RayCluster& cluster = pass.cluster;
  if (!cluster.spec.suspended && cluster.meta.annotations.contains(annotation::kSuspendedWhenIdle)) {
    pass.plan.actions.push_back(
        {.request = guarded_patch(cluster.meta, {"metadata", "annotations", annotation::kSuspendedWhenIdle},
                                  nullptr),
         .sequence = "idle"});
  }
  if (!pass.options.idle_timeout || cluster.spec.suspended || is_needed_by_parent(pass)) {
    pass.status.conditions.remove(model::kIdle);
    return;
  }
  const Duration timeout = *pass.options.idle_timeout;
  const std::optional<Head> head = reach_head(cluster, pass.pods, pass.inputs.settings);
  if (!head || !pass.head_is_ready()) {
    pass.set(model::kIdle, std::nullopt, "NoAnswer", "The head is not ready");
    return;
  }

  // Ray does not know of a RayJob until it is submitted, so check the cache too.
  if (const std::string job = unfinished_job_on(pass.inputs.observed, cluster.meta.ref); !job.empty()) {
    pass.set(model::kIdle, false, "InUse", fmt::format("RayJob {} has not ended", job));
    return;
  }

  const std::optional<Time> since = idle_since(cluster.status);
  const UsageQuery query{.head = *head,
                         .period = std::clamp<Duration>(timeout / 10, 1s, 1min),
                         .is_last = since && pass.reached(*since + timeout)};
  pass.plan.questions.usage = query;
  const UsageReport* report = answer_to(query, pass.inputs.answers.usage);
  if (report == nullptr) return;
  if (report->is_idle != true) {
    pass.set(model::kIdle, report->is_idle, report->is_idle ? "InUse" : "NoAnswer", report->message);
    return;
  }
  note_idle(pass, *report);
  if (!query.is_last) return;
  if (idle_since(pass.status) == since) {
    end_cluster(pass, timeout);
  } else {
    // The idle time has restarted. This answer must be dropped, or it would count when the new time is up.
    pass.plan.questions.usage.reset();
  }
}

}  // namespace helio::plan
