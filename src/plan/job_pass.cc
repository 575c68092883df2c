#include "plan/job_pass.h"

#include <fmt/core.h>

#include "plan/cluster_pods.h"

namespace helio::plan {

JobPass::JobPass(const model::RayJob& stored, const Inputs& given)
    : job(stored),
      inputs(given),
      cluster(given.surroundings.cluster(stored.meta.ref.ns, stored.status.cluster_name)),
      submitter(given.surroundings.companion({"batch/v1", "Job", stored.meta.ref.ns, stored.meta.ref.name})),
      status(stored.status) {}

std::optional<JobQuery> JobPass::query() const {
  if (!cluster || job.status.job_id.empty()) return std::nullopt;
  std::optional<Head> head = reach_head(*cluster, ClusterPods::of(cluster->meta, inputs), inputs.settings);
  if (!head) return std::nullopt;
  return JobQuery{
      .head = std::move(*head), .job_id = job.status.job_id, .submitter_ended = ended_submitter() != nullptr};
}

const JobReport* JobPass::ask_ray() {
  plan.questions.job = query();
  const JobReport* report = inputs.answers.job;
  if (!plan.questions.job) {
    note_silence("the head is not running");
  } else if (report == nullptr || report->query != *plan.questions.job) {
    plan.waiting_for = "the dashboard";
  } else if (report->answer == JobReport::Answer::kError) {
    note_silence(report->message);
  } else {
    return report;
  }
  return nullptr;
}

void JobPass::note_silence(const std::string& error) {
  const Time since =
      status.check_failing_since.value_or(std::chrono::floor<std::chrono::seconds>(inputs.now));
  const Duration limit = inputs.settings.status_check_limit;
  status.check_failing_since = since;
  plan.waiting_for = "the dashboard: " + error;
  if (status.ray_status.empty()) status.message = "Waiting for " + plan.waiting_for;
  if (reached(since + limit)) {
    fail("JobStatusCheckTimeoutExceeded",
         fmt::format("Ray's dashboard gave no answer for {} seconds: {}", limit / 1s, error));
  }
}

const Companion* JobPass::ended_submitter() const {
  return submitter != nullptr && submitter->belongs_to(job.meta) && submitter->ended_at ? submitter : nullptr;
}

void JobPass::fail(std::string reason, std::string message) {
  const bool hopeless = reason == "DeadlineExceeded" || reason == "JobStatusCheckTimeoutExceeded";
  status.reason = std::move(reason);
  status.message = std::move(message);
  ++status.failed;
  if (!hopeless && status.failed <= job.spec.backoff_limit) {
    status.phase = model::JobPhase::kRetrying;
  } else {
    status.phase = model::JobPhase::kFailed;
    status.end_time = inputs.now;
  }
  plan.events.push_back({.is_warning = true, .reason = status.reason, .message = status.message});
}

void JobPass::complete() {
  status.phase = model::JobPhase::kComplete;
  status.end_time = inputs.now;
  if (status.ray_status == "SUCCEEDED") ++status.succeeded;
}

bool JobPass::delete_cluster() {
  if (!cluster || cluster->meta.controller.uid != job.meta.ref.uid) return true;
  if (!cluster->meta.deleting) plan.actions.push_back({Delete{cluster->meta.ref}, "RayCluster", "cluster"});
  return false;
}

}  // namespace helio::plan
