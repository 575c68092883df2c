#include "plan/job.h"

#include <fmt/core.h>

#include "model/kinds.h"
#include "plan/admission.h"
#include "plan/job_running.h"
#include "plan/own_object.h"
#include "render/job.h"
#include "render/names.h"
#include "render/services.h"

namespace helio::plan {
namespace {

using model::JobPhase;
using model::SubmissionMode;

void finalize(JobPass& pass) {
  if (!pass.job.meta.has_finalizer(kJobFinalizer)) return;
  if (const auto query = pass.query();
      query && !pass.status.dashboard_url.empty() && !is_final(pass.status.ray_status)) {
    pass.plan.actions.push_back({StopJob{*query}});
  }
  pass.plan.actions.push_back(set_finalizer(pass.job.meta, kJobFinalizer, false));
}

void begin_attempt(JobPass& pass) {
  const model::RayJob& job = pass.job;
  if (!job.meta.has_finalizer(kJobFinalizer)) {
    pass.plan.actions.push_back(set_finalizer(job.meta, kJobFinalizer, true));
    return;
  }
  if (job.spec.suspended) {
    pass.status.phase = JobPhase::kSuspended;
    return;
  }
  const auto new_name = [&](std::string_view purpose) {
    return job.meta.ref.name + "-" + render::name_suffix(pass.inputs.entropy + std::string(purpose));
  };
  pass.status.phase = JobPhase::kInitializing;
  pass.status.start_time = pass.inputs.now;
  pass.status.cluster_name = job.spec.selects_cluster ? job.spec.selected_cluster : new_name("cluster");
  if (job.spec.mode != SubmissionMode::kInteractive) {
    pass.status.job_id = job.spec.job_id.empty() ? new_name("job") : job.spec.job_id;
  }
}

/// Returns whether the alias selects this attempt's cluster.
bool point_alias_at(const model::RayCluster& cluster, JobPass& pass) {
  Json alias = render::head_service_alias(pass.job.meta, cluster, pass.inputs.settings.render);
  const Companion* existing = pass.inputs.surroundings.companion(ObjectRef::of(alias));
  if (existing == nullptr) {
    pass.plan.actions.push_back({Create{std::move(alias)}, "Service", "alias"});
    return false;
  }
  // The name may be taken, by a RayCluster called like this job for one. The job does not need it.
  if (!existing->belongs_to(pass.job.meta) || existing->selected_cluster == cluster.meta.ref.name)
    return true;
  Json changes;
  for (const std::string_view field : {"selector", "ports"}) {
    value_at(changes, {"spec", field}) = JsonView(alias)["spec"][field].json();
  }
  pass.plan.actions.push_back({Patch{existing->ref, std::move(changes)}, "Service", "alias"});
  return false;
}

void wait_for(JobPass& pass, std::string what) {
  pass.status.message = "Waiting for " + what;
  pass.plan.waiting_for = std::move(what);
}

/// Kubernetes starts a lost submitter again, perhaps beside a new head. It is told which session to submit
/// to, so that it cannot run the job a second time.
void create_submitter(const model::RayCluster& cluster, JobPass& pass) {
  const JobReport* report = pass.ask_ray();
  if (report == nullptr) return;
  pass.status.check_failing_since.reset();
  const std::string session = report->answer == JobReport::Answer::kFound ? "none" : report->session;
  pass.plan.actions.push_back(
      {Create{render::submitter_job(pass.job, cluster, session, pass.inputs.settings.render)},
       "RayJobSubmitter"});
}

/// Returns whether the submitter exists.
bool start_submitter(const model::RayCluster& cluster, JobPass& pass) {
  if (pass.submitter == nullptr) {
    create_submitter(cluster, pass);
    return false;
  }
  if (pass.submitter->belongs_to(pass.job.meta)) return true;
  keep_earlier(pass.plan.wake_at, pass.inputs.now + kLookAgainAfter);
  wait_for(pass, fmt::format("Job {}, which belongs to something else, to go", pass.job.meta.ref.name));
  return false;
}

void initialize(JobPass& pass) {
  const model::JobSpec& spec = pass.job.spec;
  if (!pass.cluster && spec.selects_cluster) {
    wait_for(pass, fmt::format("RayCluster {}, which does not exist", pass.status.cluster_name));
    if (pass.status.message != pass.job.status.message) {
      pass.plan.events.push_back(
          {.is_warning = true, .reason = "RayClusterNotFound", .message = pass.status.message});
    }
    return;
  }
  if (!pass.cluster) {
    pass.plan.actions.push_back({Create{render::job_cluster(pass.job)}, "RayCluster"});
    return;
  }
  const model::RayCluster& cluster = *pass.cluster;
  pass.status.message.clear();
  if (!spec.selects_cluster && !point_alias_at(cluster, pass)) return;
  if (cluster.status.state != model::kStateReady || cluster.meta.deleting) {
    pass.plan.waiting_for = "the cluster to be ready";
    return;
  }
  if (spec.mode == SubmissionMode::kKubernetesJob && !start_submitter(cluster, pass)) return;
  pass.status.dashboard_url = render::dashboard_url(cluster, pass.inputs.settings.render);
  pass.status.phase = spec.mode == SubmissionMode::kInteractive ? JobPhase::kWaiting : JobPhase::kRunning;
}

void await_job_id(JobPass& pass) {
  if (pass.job.spec.job_id.empty()) {
    pass.plan.waiting_for = "spec.jobId";
    return;
  }
  pass.status.job_id = pass.job.spec.job_id;
  pass.status.phase = JobPhase::kRunning;
}

/// Ends the attempt if it is suspended or out of time. Returns whether it did.
bool interrupt(JobPass& pass) {
  const model::JobSpec& spec = pass.job.spec;
  const Time start = pass.status.start_time.value_or(pass.inputs.now);
  // A verdict that Ray has given stands.
  if (is_final(pass.status.ray_status)) return false;
  if (spec.suspended) {
    pass.status.phase = JobPhase::kSuspending;
  } else if (spec.active_deadline && pass.reached(start + *spec.active_deadline)) {
    pass.fail("DeadlineExceeded", fmt::format("The RayJob has passed the activeDeadlineSeconds of {}",
                                              *spec.active_deadline / 1s));
  } else if (spec.pre_running_deadline && pass.status.phase != JobPhase::kRunning &&
             pass.reached(start + *spec.pre_running_deadline)) {
    pass.fail("PreRunningDeadlineExceeded",
              fmt::format("The RayJob did not reach Running within the preRunningDeadlineSeconds of {}",
                          *spec.pre_running_deadline / 1s));
  }
  return pass.status.phase != pass.job.status.phase;
}

/// Removes the attempt, and forgets it once nothing of it is left.
void tear_down(JobPass& pass, JobPhase next) {
  const bool has_submitter = pass.submitter != nullptr && pass.submitter->belongs_to(pass.job.meta);
  if (has_submitter && !pass.submitter->deleting) {
    pass.plan.actions.push_back({Delete{pass.submitter->ref}, "RayJobSubmitter"});
  }
  if (!pass.delete_cluster() || has_submitter) {
    pass.plan.waiting_for = "the attempt's cluster and submitter to go";
    return;
  }
  pass.status = {};
  pass.status.phase = next;
  pass.status.succeeded = pass.job.status.succeeded;
  pass.status.failed = pass.job.status.failed;
}

void clean_up(JobPass& pass) {
  const model::JobSpec& spec = pass.job.spec;
  if (!spec.shutdown_after_finish || spec.selects_cluster) return;
  if (!pass.reached(pass.status.end_time.value_or(Time()) + spec.ttl_after_finish)) return;
  if (pass.inputs.settings.shutdown_deletes_job) {
    pass.plan.actions.push_back({Delete{pass.job.meta.ref, pass.job.meta.resource_version}});
  } else {
    pass.delete_cluster();
  }
}

/// A corrected job goes on from where it was, so that it is not run again.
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
bool admit(JsonView object, JobPass& pass) {
  const Problems problems = review(object, pass.inputs.settings);
  if (pass.status.observed_generation != pass.job.meta.generation && pass.status.phase == JobPhase::kNew) {
    add_warning_event(problems, pass.plan);
  }
  if (!problems.has_errors()) return true;
  const Event event = refusal_event(model::kRayJob, problems);
  pass.status.phase = JobPhase::kValidationFailed;
  pass.status.reason = "ValidationFailed";
  pass.status.message = event.message;
  if (pass.status != pass.job.status) pass.plan.events.push_back(event);
  return false;
}

void advance_attempt(JobPass& pass) {
  if (pass.cluster) pass.status.cluster_status = pass.cluster->status;
  if (interrupt(pass)) return;
  if (pass.status.phase == JobPhase::kInitializing) {
    initialize(pass);
  } else if (pass.status.phase == JobPhase::kWaiting) {
    await_job_id(pass);
  } else {
    follow_running_job(pass);
  }
  if (pass.status.phase != JobPhase::kInitializing && pass.status.phase != JobPhase::kRunning)
    pass.plan.questions.job.reset();
  for (const Refusal& refusal : pass.inputs.refusals) {
    pass.status.message =
        fmt::format("Cannot {} the {}: {}", to_lower(refusal.verb), refusal.subject, refusal.message);
  }
}

void advance(JsonView object, JobPass& pass) {
  switch (pass.status.phase) {
    case JobPhase::kNew:
      if (admit(object, pass)) begin_attempt(pass);
      break;
    case JobPhase::kInitializing:
    case JobPhase::kWaiting:
    case JobPhase::kRunning:
      if (admit(object, pass)) advance_attempt(pass);
      break;
    case JobPhase::kValidationFailed:
      if (admit(object, pass)) revive(pass.status);
      break;
    case JobPhase::kSuspending:
      tear_down(pass, JobPhase::kSuspended);
      break;
    case JobPhase::kRetrying:
      tear_down(pass, JobPhase::kNew);
      break;
    case JobPhase::kSuspended:
      if (!pass.job.spec.suspended) pass.status.phase = JobPhase::kNew;
      break;
    case JobPhase::kComplete:
    case JobPhase::kFailed:
      clean_up(pass);
      break;
    case JobPhase::kUnknown:
      break;
  }
}

}  // namespace

Plan plan_job(JsonView object, const Inputs& inputs) {
  if (!model::is_ours_to_manage(object["spec"])) return {};
  const auto job = model::RayJob::from(object);
  JobPass pass(job, inputs);
  if (job.meta.deleting) {
    finalize(pass);
  } else {
    advance(object, pass);
  }
  if (pass.status != job.status) {
    pass.status.observed_generation = job.meta.generation;
    pass.plan.status = pass.status.to_json();
  }
  return std::move(pass.plan);
}

}  // namespace helio::plan
