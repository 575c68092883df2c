#include "plan/job/submitter.h"

#include <algorithm>

#include <fmt/format.h>

#include "plan/job/running.h"
#include "render/job/job.h"

namespace helio::plan {
namespace {

constexpr Duration kTimeToMakeAPod = 5s;

bool has_unfinished_submitter(const JobPass& pass) {
  return pass.has_submitter_job() && !pass.submitter->deleting && !pass.submitter_ending();
}

/// Kubernetes reports why it refuses a Job's Pod only in an event. A dry run gets us the same error directly.
void ask_why_there_is_no_pod(JobPass& pass, const model::RayCluster& cluster) {
  const Json job =
      render::submitter_job(pass.job, cluster, "", pass.inputs.settings.render, pass.pods.head_auth());
  Json pod = JsonView(job)["spec"]["template"].json();
  value_at(pod, {"apiVersion"}) = "v1";
  value_at(pod, {"kind"}) = "Pod";
  object_at(pod, {"metadata"}).erase("name");
  value_at(pod, {"metadata", "generateName"}) = pass.job.meta.ref.name + "-";
  value_at(pod, {"metadata", "namespace"}) = pass.job.meta.ref.ns;
  pass.plan.actions.push_back({Create{std::move(pod), /*is_dry_run=*/true}, "SubmitterPod", "dry run"});
}

}  // namespace

std::string why_submitter_is_stuck(JobPass& pass) {
  if (!has_unfinished_submitter(pass)) return "";
  const std::vector<const ResourceView*> pods = pass.inputs.observed.resources_of(pass.submitter->ref);
  for (const ResourceView* pod : pods) {
    if (pod->trouble && !pod->deleting)
      return fmt::format("Pod {}: {}", pod->ref.name, pod->trouble->message);
  }
  if (!std::ranges::all_of(pods, &ResourceView::has_failed) || pass.submitter->has_started ||
      !pass.reached(pass.submitter->created_at + kTimeToMakeAPod))
    return "";
  if (pass.cluster && !is_final(pass.status.ray_status)) ask_why_there_is_no_pod(pass, *pass.cluster);
  const auto refusal = std::ranges::find(pass.inputs.refusals, "SubmitterPod", &Refusal::subject);
  return refusal != pass.inputs.refusals.end()
             ? refusal->message
             : fmt::format("Job {0} has no Pod running; see kubectl describe job {0}",
                           pass.submitter->ref.name);
}

void remove_useless_submitter(JobPass& pass) {
  if (!has_unfinished_submitter(pass)) return;
  const bool has_log =
      std::ranges::any_of(pass.inputs.observed.resources_of(pass.submitter->ref), &ResourceView::has_started);
  const bool may_submit_late =
      pass.status.ray_status.empty() && (!has_log || pass.status.reason.ends_with("DeadlineExceeded"));
  if (may_submit_late || (!has_log && !pass.cluster))
    pass.plan.actions.push_back(
        {Delete{pass.submitter->ref}, "RayJobSubmitter", "submitter", "its job has ended"});
}

}  // namespace helio::plan
