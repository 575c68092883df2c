#include "plan/job/running.h"

#include <fmt/format.h>

#include "plan/job/submitter.h"
#include "render/job/job.h"

namespace helio::plan {
namespace {

constexpr const char* kGracePeriodExceeded = "JobDeploymentStatusTransitionGracePeriodExceeded";
/// How long a finished job's cluster waits for a stuck submitter to recover.
constexpr Duration kGraceForStuckSubmitter = 10s;
/// Ray's message ends with the job's log, which can be long.
constexpr size_t kMaxMessageBytes = 25'000;

std::optional<Time> to_the_second(std::optional<Time> time) {
  return time ? std::optional<Time>(std::chrono::floor<std::chrono::seconds>(*time)) : std::nullopt;
}

bool has_submitter(const JobPass& pass) {
  if (pass.job.spec.mode == model::SubmissionMode::kSidecar) return pass.query().has_value();
  return pass.job.spec.mode == model::SubmissionMode::kKubernetesJob && pass.submitter != nullptr;
}

/// Copies the end of the log into the status, as it would be lost with the cluster. Returns true once done.
bool keep_end_of_log(JobPass& pass, const std::string& why) {
  const JobReport* report =
      pass.status.ray_status == "FAILED" ? nullptr : pass.ask_for(JobQuery::Purpose::kLog);
  if (report == nullptr && pass.status.ray_status != "FAILED") return false;
  pass.status.message += fmt::format("\nThe submitter has not copied the log: {}{}", why,
                                     report != nullptr ? log_section(*report) : "");
  return true;
}

/// Ends the attempt once Ray reports a final status. The submitter first gets time to copy the log.
void conclude(JobPass& pass) {
  model::JobStatus& status = pass.status;
  const std::optional<Ending> ending = pass.submitter_ending();
  const bool is_unfinished = has_submitter(pass) && !ending;
  const std::string trouble = ending ? ending->failure : why_submitter_is_stuck(pass);
  const Duration grace = pass.inputs.settings.submitter_grace;
  if (is_unfinished && !pass.reached(status.ray_end_time.value_or(Time()) +
                                     (trouble.empty() ? grace : std::min(grace, kGraceForStuckSubmitter)))) {
    pass.plan.waiting_for = "the submitter to end";
    // No event marks the end of the wait for the Job's condition; see `submitter_ending`.
    if (status.ray_status == "FAILED") pass.look_again_soon();
    return;
  }
  // `ray job submit` fails when its job does.
  const bool lacks_log = !trouble.empty() && (is_unfinished || status.ray_status == "SUCCEEDED");
  if (lacks_log && !keep_end_of_log(pass, trouble)) return;
  const bool is_overdue = is_unfinished && trouble.empty();
  if (status.ray_status == "FAILED") {
    pass.fail(is_overdue ? kGracePeriodExceeded : "AppFailed", status.message);
    return;
  }
  if (is_overdue) status.reason = kGracePeriodExceeded;
  pass.complete();
}

void fail_as_lost(JobPass& pass) {
  pass.fail_as_dead("Ray no longer knows the job: its head was restarted or replaced");
}

void submit(JobPass& pass, const JobReport& report) {
  pass.send(SubmitJob{report.query, model::submission(pass.job.spec, pass.status.job_id), report.session,
                      lookup(pass.job.meta.annotations, annotation::kStoredCode)},
            &report, 1s);
}

/// Ray refuses a duplicate id, so resubmitting to one session is harmless. Another session could run the job
/// again, so the session is recorded first, and the job counts as lost if the session changes.
void submit_once(JobPass& pass, const JobReport& report) {
  const std::optional<std::string> bound = pass.bind_to(report.session);
  if (!bound) return;
  if (*bound != report.session) {
    fail_as_lost(pass);
  } else if (report.write.is_refused()) {
    pass.fail("SubmissionFailed", "Ray refused the job: " + report.write.message);
  } else {
    if (report.write.has_failed()) pass.note_silence(report.write.message);
    if (pass.status.phase == model::JobPhase::kRunning) submit(pass, report);
  }
}

/// The submitter's Pod takes seconds to start, or minutes if it pulls its image. Where the operator can send
/// the very same request to the same session, it does so at once, and Ray takes whichever comes first. A
/// refusal is left for the submitter to meet, and to show in its log.
void get_ahead_of_submitter(JobPass& pass, const JobReport& report) {
  if (!render::submitter_only_submits(pass.job.spec) || report.write.is_refused()) return;
  if (pass.submitter->belongs_to(pass.job.meta) && pass.submitter->intended_session == report.session)
    submit(pass, report);
}

void fail_with_submitter(JobPass& pass, const Ending& ending) {
  const std::string source =
      pass.job.spec.mode == model::SubmissionMode::kSidecar
          ? fmt::format("{} -c {}", pass.status.cluster_status.head_pod_name, render::kSubmitterContainer)
          : "job/" + pass.job.meta.ref.name;
  pass.fail("SubmissionFailed",
            fmt::format("The submitter failed: {}. See kubectl logs {}", ending.failure, source));
}

/// Enforces preRunningDeadlineSeconds while the phase is Running but Ray does not have the job yet.
bool fail_if_late(JobPass& pass) {
  const std::optional<Duration> deadline = pass.job.spec.pre_running_deadline;
  if (!deadline || !pass.reached(pass.status.start_time.value_or(pass.inputs.now) + *deadline)) return false;
  pass.fail("PreRunningDeadlineExceeded",
            fmt::format("The job did not reach Ray within the preRunningDeadlineSeconds of {}\n{}",
                        *deadline / 1s, pass.status.message));
  return true;
}

void await_submitter(JobPass& pass, const JobReport& report) {
  const std::string trouble = why_submitter_is_stuck(pass);
  pass.status.message = trouble.empty() ? "" : "Waiting for the submitter: " + trouble;
  if (!trouble.empty() && report.write.is_refused()) {
    pass.fail("SubmissionFailed", "Ray refused the job: " + report.write.message);
  } else if (!fail_if_late(pass)) {
    get_ahead_of_submitter(pass, report);
  }
}

void handle_unknown_job(JobPass& pass, const JobReport& report) {
  pass.plan.waiting_for = "the job to be submitted";
  const model::SubmissionMode mode = pass.job.spec.mode;
  if (!pass.status.ray_status.empty()) {
    fail_as_lost(pass);
  } else if (const std::optional<Ending> ending = pass.submitter_ending();
             ending && ending->failure.empty()) {
    pass.fail("AppFailed", "The submitter has ended, but Ray does not know the job");
  } else if (ending) {
    fail_with_submitter(pass, *ending);
  } else if (mode == model::SubmissionMode::kKubernetesJob && !has_submitter(pass)) {
    pass.fail("SubmissionFailed", "The submitter was deleted before it submitted the job");
  } else if (mode == model::SubmissionMode::kKubernetesJob) {
    await_submitter(pass, report);
  } else if (!pass.fail_if_abandoned() && !fail_if_late(pass) && mode == model::SubmissionMode::kHttp) {
    submit_once(pass, report);
  }
}

/// Adds a submitter's failure to the status message. The job runs on without its submitter.
void report_submitter(JobPass& pass) {
  const std::optional<Ending> ending = pass.submitter_ending();
  const std::string trouble = ending ? ending->failure : why_submitter_is_stuck(pass);
  if (!trouble.empty()) pass.status.message += "\nThe submitter is not copying the log: " + trouble;
}

/// Without GCS fault tolerance a new head cannot know the job, so there is no point in waiting for one.
bool is_lost_with_its_head(const JobPass& pass, const model::RayCluster& cluster) {
  return !pass.status.ray_status.empty() && !pass.query() && pass.pods.heads.size() <= 1 &&
         !model::is_fault_tolerant(cluster.spec, cluster.meta.annotations);
}

void take_in(JobPass& pass, const JobReport& report) {
  const bool found = report.answer == JobReport::Answer::kFound;
  // In HTTPMode, failed submissions alternate with "no such job" answers, which must not reset the timer.
  if (found || pass.job.spec.mode != model::SubmissionMode::kHttp) pass.status.check_failing_since.reset();
  if (found) {
    mirror(pass, report);
    if (!is_final(report.status)) report_submitter(pass);
  } else {
    handle_unknown_job(pass, report);
  }
}

}  // namespace

void follow_running_job(JobPass& pass) {
  if (!is_final(pass.status.ray_status)) {
    if (!pass.cluster) {
      pass.fail_as_dead(fmt::format("RayCluster {} was deleted while the job ran", pass.status.cluster_name));
      return;
    }
    if (is_lost_with_its_head(pass, *pass.cluster)) {
      pass.fail_as_dead("The head Pod, which ran the job, is gone");
      return;
    }
    // Without an answer nothing is concluded from the submitter: the job may have succeeded.
    if (const JobReport* report = pass.ask_ray()) take_in(pass, *report);
  }
  if (!is_final(pass.status.ray_status)) return;
  pass.plan.questions.job.reset();
  if (pass.status.phase == model::JobPhase::kRunning) conclude(pass);
}

bool is_final(std::string_view ray_status) {
  return ray_status == "SUCCEEDED" || ray_status == "FAILED" || ray_status == "STOPPED";
}

std::string log_section(const JobReport& report) {
  return report.last_log.empty() ? "" : "\nThe last lines of its log:\n" + report.last_log;
}

void mirror(JobPass& pass, const JobReport& report) {
  model::JobStatus& status = pass.status;
  status.ray_status = report.status;
  const bool lacks_code =
      report.status == "FAILED" && report.exit_code && !contains(report.message, "exit code");
  status.message = abbreviate_middle(
      report.message + (lacks_code ? fmt::format(" (exit code {})", *report.exit_code) : "") +
          log_section(report),
      kMaxMessageBytes);
  status.ray_start_time = to_the_second(report.start_time);
  status.ray_end_time = to_the_second(report.end_time);
  pass.plan.waiting_for = "the job to end";
}

}  // namespace helio::plan
