#include "plan/job/lookup.h"

namespace helio::plan {

std::string unfinished_job_on(const Observed& observed, const ObjectRef& cluster) {
  for (const StoredObject* job : observed.indexed(model::kRayJob, cluster.ns, cluster.name)) {
    const model::JobPhase phase = status_of_job(*job).phase;
    if (phase == model::JobPhase::kInitializing || phase == model::JobPhase::kWaiting ||
        phase == model::JobPhase::kRunning)
      return job->name;
  }
  return "";
}

std::optional<model::JobStatus> status_of_job_with(const Observed& observed, const ObjectMeta& cluster) {
  const StoredObject* job = observed.find(model::kRayJob, cluster.ref.ns, cluster.controller.name);
  if (job == nullptr || job->uid != cluster.controller.uid) return std::nullopt;
  return status_of_job(*job);
}

std::string cluster_with_changed_use(const Change<StoredObject>& change) {
  const StoredObject& job = change.latest();
  if (job.kind != model::kRayJob) return "";
  const model::JobStatus status = status_of_job(job);
  const bool selects = contains(job.without_status, "clusterSelector");
  if (!change.is_edit()) return selects ? status.cluster_name : "";
  const model::JobStatus before = status_of_job(*change.before);
  if (before.phase == status.phase || !(selects || has_ended(status.phase))) return "";
  return status.cluster_name.empty() ? before.cluster_name : status.cluster_name;
}

}  // namespace helio::plan
