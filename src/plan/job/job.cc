#include "plan/job/job.h"

#include <algorithm>

#include <fmt/format.h>

#include "model/annotations.h"
#include "plan/core/own_object.h"
#include "plan/core/owned_resources.h"
#include "plan/job/claim.h"
#include "plan/job/cleanup.h"
#include "plan/job/running.h"
#include "plan/job/starting.h"
#include "render/names.h"

namespace helio::plan {
namespace {

using model::JobPhase;
using model::SubmissionMode;

void finalize(JobPass& pass) {
  if (!pass.job.meta.has_finalizer(kJobFinalizer)) return;
  Action release = set_finalizer(pass.job.meta, kJobFinalizer, false);
  if (pass.query() && !pass.status.dashboard_url.empty() && !is_final(pass.status.ray_status)) {
    const JobReport* report = pass.stop();
    if (report == nullptr) return;
    // Stopping is best effort: the RayJob is deleted even if its head is dead.
    const std::string& error =
        report->answer == JobReport::Answer::kError ? report->message : report->write.message;
    if (report->answer == JobReport::Answer::kError || report->write.has_failed())
      release.event = {.is_warning = true, .reason = "FailedToStopRayJob", .message = error};
  }
  if (!await_recorder(pass)) pass.plan.actions.push_back(std::move(release));
}

/// Adds the finalizer, which an uninstall may have removed, and records the entrypoint and work hash until
/// Ray has the job. Returns true if both are already up to date.
bool mark_as_ours(JobPass& pass) {
  const model::RayJob& job = pass.job;
  const bool may_change = pass.status.ray_status.empty();
  const bool is_outdated = may_change && job.meta.annotations.contains(annotation::kRanWorkHash) &&
                           lookup(job.meta.annotations, annotation::kRanWorkHash) != job.work_hash();
  if (job.meta.has_finalizer(kJobFinalizer) && !is_outdated) return true;
  Action action = set_finalizer(job.meta, kJobFinalizer, true);
  if (may_change) {
    value_at(std::get<Patch>(action.request).changes, {"metadata", "annotations"}) =
        JsonObject{{annotation::kRanEntrypoint, job.abbreviated_entrypoint()},
                   {annotation::kRanWorkHash, job.work_hash()}};
  }
  pass.plan.actions.push_back(std::move(action));
  return false;
}

void warn_of_late_edit(JobPass& pass) {
  model::JobStatus& status = pass.status;
  if (status.observed_generation == 0 || status.observed_generation == pass.job.meta.generation) return;
  const bool is_edited = pass.job.was_edited_since_it_ran();
  if (is_edited && !pass.job.meta.annotations.contains(annotation::kRanWorkHash)) {
    // Only the generations show this edit, and the next status write makes them equal, so record it first.
    pass.plan.actions.push_back(
        {guarded_patch(pass.job.meta, {"metadata", "annotations", annotation::kRanWorkHash}, "unknown")});
    return;
  }
  status.observed_generation = pass.job.meta.generation;
  if (!is_edited) return;
  status.message = trim(replace_all(status.message, model::kRunsOnce, ""));
  status.message += fmt::format("{}{}", status.message.empty() ? "" : "\n", model::kRunsOnce);
  pass.warn("NotRunAgain", model::kRunsOnce);
}

void begin_attempt(JobPass& pass) {
  const model::RayJob& job = pass.job;
  if (!mark_as_ours(pass)) return;
  // A suspended job that has claimed a cluster still starts the attempt, so that Suspending deletes it.
  const std::string claimed = claimed_cluster(pass);
  pass.status.reason.clear();
  if (claimed.empty() && job.spec.suspended) {
    pass.status.phase = JobPhase::kSuspended;
    return;
  }
  if (claimed.empty() && is_claiming(pass)) return;
  const auto new_name = [&](std::string_view purpose) {
    return job.meta.ref.name + "-" + render::name_suffix(pass.inputs.entropy + std::string(purpose));
  };
  pass.status.phase = JobPhase::kInitializing;
  pass.status.message.clear();
  pass.status.start_time = pass.inputs.now;
  pass.status.cluster_name = job.spec.selects_cluster ? job.spec.selected_cluster : new_name("cluster");
  if (!claimed.empty()) pass.status.cluster_name = claimed;
  if (job.spec.mode != SubmissionMode::kInteractive) {
    pass.status.job_id = job.spec.job_id.empty() ? new_name("job") : job.spec.job_id;
  }
}

void await_job_id(JobPass& pass) {
  if (pass.job.spec.job_id.empty()) {
    pass.plan.waiting_for = "spec.jobId";
    return;
  }
  pass.status.job_id = pass.job.spec.job_id;
  pass.status.phase = JobPhase::kRunning;
}

/// Fails the job at a deadline, adding what it was waiting for or its last log lines, which may soon be gone.
void fail_for_time(JobPass& pass, Time deadline, std::string reason, std::string message) {
  if (pass.status.ray_status.empty()) {
    message += "\n" + pass.status.message;
  } else if (const JobReport* report = pass.ask_for(JobQuery::Purpose::kLog)) {
    // The job may have ended before the deadline, while the operator was not polling.
    if (is_final(report->status) && report->end_time <= deadline) {
      mirror(pass, *report);
      return;
    }
    message += log_section(*report);
  } else {
    return;
  }
  pass.fail(std::move(reason), message);
}

/// Ends the attempt if the job is suspended or past a deadline. Returns true in those cases.
bool interrupt(JobPass& pass) {
  const model::JobSpec& spec = pass.job.spec;
  const Time start = pass.status.start_time.value_or(pass.inputs.now);
  // A final status from Ray takes precedence.
  if (is_final(pass.status.ray_status)) return false;
  if (spec.suspended) {
    pass.status.phase = JobPhase::kSuspending;
  } else if (spec.active_deadline && pass.reached(start + *spec.active_deadline)) {
    fail_for_time(
        pass, start + *spec.active_deadline, "DeadlineExceeded",
        fmt::format("The RayJob has passed the activeDeadlineSeconds of {}", *spec.active_deadline / 1s));
  } else if (spec.pre_running_deadline && pass.status.phase != JobPhase::kRunning &&
             pass.reached(start + *spec.pre_running_deadline)) {
    fail_for_time(pass, start + *spec.pre_running_deadline, "PreRunningDeadlineExceeded",
                  fmt::format("The RayJob did not reach Running within the preRunningDeadlineSeconds of {}",
                              *spec.pre_running_deadline / 1s));
  } else {
    return false;
  }
  return true;
}

/// Resumes a job whose spec was corrected in the phase that it had reached, so that it is not run again.
void revive(model::JobStatus& status) {
  status.reason.clear();
  status.message.clear();
  if (status.cluster_name.empty()) {
    status.phase = JobPhase::kNew;
  } else if (status.dashboard_url.empty()) {
    status.phase = JobPhase::kInitializing;
  } else {
    status.phase = status.job_id.empty() ? JobPhase::kWaiting : JobPhase::kRunning;
  }
}

/// Returns whether the spec may be acted on.
bool admit(JobPass& pass) {
  const std::optional<Event> refusal = pass.validate(
      pass.status.observed_generation != pass.job.meta.generation && pass.status.phase == JobPhase::kNew);
  if (!refusal) return true;
  pass.status.phase = JobPhase::kValidationFailed;
  pass.status.reason = "ValidationFailed";
  pass.status.message = refusal->message;
  if (pass.status_changed()) pass.plan.events.push_back(*refusal);
  return false;
}

void take_step(JobPass& pass) {
  const JobPhase phase = pass.status.phase;
  if (pass.job.spec.mode == SubmissionMode::kSidecar && !is_final(pass.status.ray_status))
    supervise_sidecar(pass);
  if (pass.status.phase != phase || !keep_pod_group(pass)) return;
  if (phase == JobPhase::kInitializing) {
    initialize(pass);
  } else if (phase == JobPhase::kWaiting) {
    await_job_id(pass);
  } else {
    follow_running_job(pass);
  }
}

void advance_attempt(JobPass& pass) {
  if (pass.cluster) pass.status.cluster_status = pass.cluster->status;
  if (!mark_as_ours(pass)) return;
  // Flux's kstatus waits until the status is of this generation. Without the hash, the gap shows a late edit.
  if (pass.job.meta.annotations.contains(annotation::kRanWorkHash) && !pass.job.was_edited_since_it_ran())
    pass.stamp_status();
  pass.note_deaths();
  // In the Running phase, only Ray can tell whether the job has been submitted.
  const bool is_abandoned = pass.status.phase != JobPhase::kRunning && pass.fail_if_abandoned();
  if (!is_abandoned && !interrupt(pass)) take_step(pass);
  if (pass.status.phase != JobPhase::kInitializing && pass.status.phase != JobPhase::kRunning) {
    pass.plan.questions.job.reset();
  } else if (!pass.inputs.refusals.empty() && pass.inputs.refusals.front().subject != "SubmitterPod" &&
             !is_final(pass.status.ray_status)) {
    pass.status.message = refusal_text(pass.inputs);
  }
}

void decide(JobPass& pass) {
  switch (pass.status.phase) {
    case JobPhase::kNew:
      if (admit(pass)) begin_attempt(pass);
      break;
    case JobPhase::kInitializing:
    case JobPhase::kWaiting:
    case JobPhase::kRunning:
      if (admit(pass)) advance_attempt(pass);
      break;
    case JobPhase::kValidationFailed:
      if (admit(pass)) revive(pass.status);
      break;
    case JobPhase::kSuspending:
    case JobPhase::kRetrying:
      keep_pod_group(pass);
      tear_down(pass);
      break;
    case JobPhase::kSuspended:
      if (!pass.fail_if_abandoned() && !pass.job.spec.suspended) pass.status.phase = JobPhase::kNew;
      pass.stamp_status();
      break;
    case JobPhase::kComplete:
    case JobPhase::kFailed:
      keep_pod_group(pass);
      warn_of_late_edit(pass);
      clean_up(pass);
      break;
    case JobPhase::kUnknown:
      break;
  }
}

}  // namespace

Plan plan_job(JsonView object, const Inputs& inputs) { return run_pass(object, inputs, decide, finalize); }

}  // namespace helio::plan
