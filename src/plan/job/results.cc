#include "plan/job/results.h"

#include <algorithm>

#include "render/job/job.h"

namespace helio::plan {
namespace {

using model::DeletionPolicy;

/// A CLI command that has already shown the log may delete the RayJob within this time, saving the copy.
constexpr Duration kDelayOfTheCopy = 30s;
/// The copying Pod may have to pull the head's image first.
constexpr Duration kTimeToCopy = 10min;
constexpr Duration kTimeToCopyFromGpus = 2min;

/// Gives a job that has no submitter one that only prints the log. Returns as much of
/// `due` as leaves the node with the log running until that is done.
DeletionPolicy spare_log(JobPass& pass, const model::RayCluster& cluster, DeletionPolicy due) {
  if (!pass.job.options.keeps_log || !pass.job.spec.lacks_submitter()) return due;
  if (pass.submitter != nullptr && (!pass.submitter->belongs_to(pass.job.meta) || pass.submitter_ending()))
    return due;
  bool is_on_worker = false;
  if (!pass.pods.workers.empty()) {
    const JobReport* report = pass.ask_for(JobQuery::Purpose::kOutputs);
    if (report == nullptr) return DeletionPolicy::kNone;
    is_on_worker = report->ran_on_worker;
  }
  const DeletionPolicy meanwhile =
      std::min(due, is_on_worker ? DeletionPolicy::kNone : DeletionPolicy::kWorkers);
  if (pass.submitter != nullptr) {
    const Duration limit =
        is_on_worker || cluster.spec.head.has_accelerators() ? kTimeToCopyFromGpus : kTimeToCopy;
    return pass.reached(pass.submitter->created_at + limit) ? due : meanwhile;
  }
  const bool is_urgent = is_on_worker || due > DeletionPolicy::kWorkers;
  if (!is_urgent && !pass.reached(pass.status.end_time.value_or(Time()) + kDelayOfTheCopy)) return due;
  pass.plan.actions.push_back(
      {Create{render::log_copier_job(pass.job, cluster, pass.inputs.settings.render, pass.pods.head_auth())},
       "RayJobSubmitter", "submitter", "it keeps the job's log"});
  return pass.inputs.refusals.empty() ? meanwhile : due;
}

/// Lets the deletion go ahead, and warns if the output files are lost with the cluster.
DeletionPolicy give_up_outputs(JobPass& pass, DeletionPolicy due) {
  if (due > DeletionPolicy::kWorkers) {
    pass.plan.events.push_back(
        {.is_warning = true,
         .reason = "OutputsNotFetched",
         .message = "The time to fetch the job's output files is up; any go with the cluster"});
  }
  return due;
}

DeletionPolicy spare_outputs(JobPass& pass, const model::ClusterSpec& cluster, DeletionPolicy due) {
  const Time end = pass.status.end_time.value_or(Time());
  const model::JobOptions& options = pass.job.options;
  if (!options.keep_outputs) return due;
  const bool are_gpus_due = pass.reached(end + options.keep_outputs_on_gpus);
  if (pass.reached(end + *options.keep_outputs) || (are_gpus_due && cluster.head.has_accelerators()))
    return give_up_outputs(pass, due);
  // Ray's autoscaler may remove a worker at any time, unless a search that has found files holds it.
  const bool may_lose_worker = cluster.autoscaling && cluster.desired_worker_pods() > 0 && !are_gpus_due;
  if (due == DeletionPolicy::kNone && !may_lose_worker) return due;
  const JobReport* report = pass.ask_for(JobQuery::Purpose::kOutputs);
  // With no answer, the files may be on any node.
  if (report == nullptr || report->answer == JobReport::Answer::kError)
    return std::min(due, are_gpus_due ? DeletionPolicy::kWorkers : DeletionPolicy::kNone);
  // Files on the head are in no danger while only workers are due to go.
  if (report->outputs == JobReport::Outputs::kNone ||
      (!report->ran_on_worker && due <= DeletionPolicy::kWorkers))
    return due;
  if (report->outputs == JobReport::Outputs::kNotSearched)
    pass.send(FindOutputs{report->query, report->ran_on_worker}, report, 3s);
  if (report->ran_on_worker && are_gpus_due) return give_up_outputs(pass, due);
  pass.plan.waiting_for = "its output files to be fetched";
  return std::min(due, report->ran_on_worker ? DeletionPolicy::kNone : DeletionPolicy::kWorkers);
}

}  // namespace

DeletionPolicy spare_results(JobPass& pass, DeletionPolicy due) {
  if (!pass.cluster || pass.cluster->meta.deleting || pass.status.ray_status.empty() || !pass.query())
    return due;
  const DeletionPolicy allowed = spare_log(pass, *pass.cluster, due);
  return std::min(allowed, spare_outputs(pass, pass.cluster->spec, due));
}

}  // namespace helio::plan
