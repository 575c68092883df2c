#include "plan/job_running.h"

#include <fmt/core.h>

#include "plan/own_object.h"
#include "render/job.h"

namespace helio::plan {
namespace {

constexpr const char* kGracePeriodExceeded = "JobDeploymentStatusTransitionGracePeriodExceeded";
constexpr Duration kRayGraceAfterSubmitter = 30s;
/// Ray's message ends with the job's log, which can be long.
constexpr size_t kMaxMessageBytes = 25'000;

std::optional<Time> to_the_second(std::optional<Time> time) {
  return time ? std::optional<Time>(std::chrono::floor<std::chrono::seconds>(*time)) : std::nullopt;
}

bool has_submitter(const JobPass& pass) {
  return pass.job.spec.mode == model::SubmissionMode::kKubernetesJob && pass.submitter != nullptr;
}

/// Ray has given its verdict. The submitter still gets time to copy the rest of the log.
void conclude(JobPass& pass) {
  model::JobStatus& status = pass.status;
  const Companion* submitter = pass.ended_submitter();
  const bool overdue = has_submitter(pass) && submitter == nullptr;
  if (overdue && !pass.reached(status.ray_end_time.value_or(Time()) + pass.inputs.settings.submitter_grace)) {
    pass.plan.waiting_for = "the submitter to end";
    return;
  }
  if (status.ray_status == "FAILED") {
    pass.fail(overdue ? kGracePeriodExceeded : "AppFailed", status.message);
    return;
  }
  if (overdue) status.reason = kGracePeriodExceeded;
  pass.complete();
}

void fail_as_lost(JobPass& pass) {
  pass.fail("AppFailed", "Ray no longer knows the job: its head was restarted or replaced");
}

/// Ray refuses an id that it knows, so asking one session twice is harmless. Asking another could run the
/// job again, so the session is recorded first, and a job that was sent to another one counts as lost.
void submit_once(JobPass& pass, const JobReport& report) {
  const std::string attempt = fmt::format("{}/{}/", pass.job.meta.ref.uid, pass.status.cluster_name);
  const std::string here = attempt + (report.session.empty() ? report.query.head.uid : report.session);
  const std::string recorded = lookup(pass.job.meta.annotations, render::kSubmittedTo);
  if (!recorded.starts_with(attempt)) {
    pass.plan.actions.push_back(
        {guarded_patch(pass.job.meta, {"metadata", "annotations", render::kSubmittedTo}, Json(here))});
  } else if (recorded != here) {
    fail_as_lost(pass);
  } else if (!report.message.empty()) {
    pass.fail("SubmissionFailed", "Ray refused the job: " + report.message);
  } else {
    pass.plan.actions.push_back(
        {SubmitJob{report.query, model::submission(pass.job.spec, pass.status.job_id)}});
  }
}

void handle_unknown_job(JobPass& pass, const JobReport& report) {
  pass.plan.waiting_for = "the job to be submitted";
  if (!pass.status.ray_status.empty()) {
    fail_as_lost(pass);
  } else if (pass.job.spec.mode == model::SubmissionMode::kHttp) {
    submit_once(pass, report);
  } else if (const Companion* submitter = pass.ended_submitter();
             submitter != nullptr && submitter->failure.empty()) {
    pass.fail("AppFailed", "The submitter has ended, but Ray does not know the job");
  } else if (pass.job.spec.mode == model::SubmissionMode::kKubernetesJob && !has_submitter(pass)) {
    pass.fail("SubmissionFailed", "The submitter was deleted before it submitted the job");
  }
}

void mirror(JobPass& pass, const JobReport& report) {
  model::JobStatus& status = pass.status;
  status.ray_status = report.status;
  status.message = abbreviate(report.message, kMaxMessageBytes);
  status.ray_start_time = to_the_second(report.start_time);
  status.ray_end_time = to_the_second(report.end_time);
  pass.plan.waiting_for = "the job to end";
}

/// A submitter ends when the job does. One that ends sooner has failed, or has lost sight of it.
void check_submitter(JobPass& pass) {
  const Companion* submitter = pass.ended_submitter();
  if (submitter == nullptr) return;
  if (!submitter->failure.empty()) {
    pass.fail("SubmissionFailed", fmt::format("The submitter failed: {}. See kubectl logs job/{}",
                                              submitter->failure, submitter->ref.name));
  } else if (pass.reached(submitter->ended_at.value_or(Time()) + kRayGraceAfterSubmitter)) {
    pass.fail(kGracePeriodExceeded, "The submitter has ended, but Ray's job has not");
  }
}

void take_in(JobPass& pass, const JobReport& report) {
  const bool found = report.answer == JobReport::Answer::kFound;
  // In HTTPMode the errors may be those of submitting, between which Ray answers that it has no such job.
  if (found || pass.job.spec.mode != model::SubmissionMode::kHttp) pass.status.check_failing_since.reset();
  if (found) {
    mirror(pass, report);
  } else {
    handle_unknown_job(pass, report);
  }
  if (pass.status.phase == model::JobPhase::kRunning && !is_final(pass.status.ray_status))
    check_submitter(pass);
}

}  // namespace

void follow_running_job(JobPass& pass) {
  if (!is_final(pass.status.ray_status)) {
    if (!pass.cluster) {
      pass.fail("AppFailed",
                fmt::format("RayCluster {} was deleted while the job ran", pass.status.cluster_name));
      return;
    }
    // Without an answer nothing is concluded from the submitter: the job may have succeeded.
    if (const JobReport* report = pass.ask_ray()) take_in(pass, *report);
  }
  if (is_final(pass.status.ray_status)) conclude(pass);
  if (is_final(pass.status.ray_status)) pass.plan.questions.job.reset();
}

bool is_final(std::string_view ray_status) {
  return ray_status == "SUCCEEDED" || ray_status == "FAILED" || ray_status == "STOPPED";
}

}  // namespace helio::plan
