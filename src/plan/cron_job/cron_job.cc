
#include "model/cron_job/cron_job.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "base/error.h"
#include "base/schedule/cron.h"
#include "model/kinds.h"
#include "plan/core/pass.h"
#include "plan/job/lookup.h"
#include "render/job/cron_job.h"

namespace helio::plan {
namespace {

using Concurrency = model::CronOptions::Concurrency;
using model::JobPhase;

struct ScheduledJob {
  ObjectRef ref;
  JobPhase phase;
  bool deleting = false;
};

/// Oldest first.
std::vector<ScheduledJob> jobs_of(const ObjectRef& cron, const Observed& observed) {
  std::vector<ScheduledJob> jobs;
  for (const StoredObject* job : observed.named_like(model::kRayJob, cron.ns, cron.name + "-")) {
    if (job->controller.uid == cron.uid)
      jobs.push_back({{cron.api_version, job->kind, cron.ns, job->name, job->uid},
                      status_of_job(*job).phase,
                      job->deleting});
  }
  return jobs;
}

/// A job that failed validation never ran, and must not block later jobs for ever.
bool is_over(const ScheduledJob& job) {
  return has_ended(job.phase) || job.phase == JobPhase::kValidationFailed;
}

class CronPass : public Pass<model::RayCronJob> {
 public:
  using Pass::Pass;

  /// KubeRay's CRD has no status field for a refusal or a suspension, so events report them too.
  void decide() {
    if (const std::optional<Event> refusal = validate(!status.last_schedule_time)) {
      plan.events.push_back(*refusal);
      status.conditions.set(model::kStalled, true, refusal->reason, refusal->message, inputs.now);
      return;
    }
    status.conditions.remove(model::kStalled);
    if (object.suspended) {
      plan.events.push_back(
          {.reason = "SuspendedRayCronJob", .message = "No jobs are created while it is suspended"});
    } else {
      keep_schedule();
    }
    record_newest_job();
    trim_history();
  }

 private:
  void keep_schedule() {
    const std::string name = object.time_zone.value_or(inputs.settings.time_zone);
    const std::optional<TimeZone> zone = TimeZone::find(name);
    if (!zone) throw Error("there is no time zone {:?}", name);
    const CronSchedule schedule = CronSchedule::parse(object.schedule);
    const std::optional<Time> due = schedule.last_after(served_, inputs.now, *zone);
    plan.wake_at = schedule.first_after(due.value_or(served_), *zone);
    if (!due || !serve(*due)) return;
    status.last_schedule_time = due;
    if (const Time first = schedule.first_after(served_, *zone).value_or(*due); first < *due) {
      warn("MissedSchedule",
           fmt::format("Skipped the ticks from {} until before {}", format_time(first), format_time(*due)));
    }
  }

  /// Advances lastScheduleTime to the newest job, which a crash or a suspension may have left unrecorded.
  void record_newest_job() {
    const std::optional<Time> newest =
        jobs_.empty() ? std::nullopt : render::minute_of_scheduled_job(jobs_.back().ref.name);
    if (status.last_schedule_time == object.status.last_schedule_time && newest > served_)
      status.last_schedule_time = newest;
  }

  /// Successes and failures have separate limits, so that successes do not push out an unseen failure.
  void trim_history() {
    if (!object.options.history_limit) return;
    std::map<bool, int64_t> kept;
    for (const ScheduledJob& job : std::views::reverse(jobs_)) {
      // Until lastScheduleTime covers a job, deleting the job would make its tick run again.
      if (!is_over(job) || job.deleting || render::minute_of_scheduled_job(job.ref.name) > served_) continue;
      if (++kept[job.phase == JobPhase::kComplete] > *object.options.history_limit)
        remove(job, "it is beyond the history limit");
    }
  }

  /// Creates the job for a scheduled time. Returns true once the job exists or the tick is skipped.
  bool serve(Time tick) {
    Json job = render::scheduled_job(object, tick);
    const std::string name = ObjectRef::of(job).name;
    if (std::ranges::any_of(jobs_, [&](const ScheduledJob& one) { return one.ref.name == name; }))
      return true;
    if (const auto deadline = object.options.start_deadline; deadline && reached(tick + *deadline)) {
      warn("MissedSchedule", fmt::format("Skipped the tick of {}, which could not start within {}",
                                         format_time(tick), format_duration(*deadline)));
      return true;
    }
    if (make_way()) plan.actions.push_back({Create{std::move(job)}, "RayJob"});
    return false;
  }

  /// Applies the concurrency policy. Returns whether a job may start.
  bool make_way() {
    if (object.options.concurrency == Concurrency::kAllow) return true;
    for (const ScheduledJob& job : jobs_) {
      if (is_over(job)) continue;
      plan.waiting_for = fmt::format("RayJob {} to end", job.ref.name);
      if (object.options.concurrency == Concurrency::kReplace) remove(job, "the next tick replaces it");
    }
    if (plan.waiting_for.empty()) return true;
    if (object.options.concurrency == Concurrency::kForbid)
      plan.events.push_back({.reason = "JobAlreadyActive", .message = "Waiting for " + plan.waiting_for});
    return false;
  }

  void remove(const ScheduledJob& job, const std::string& why) {
    if (!job.deleting && plan.actions.size() < kMaxActionsPerPass)
      plan.actions.push_back({Delete{job.ref}, "RayJob", job.ref.name, why});
  }

  std::vector<ScheduledJob> jobs_ = jobs_of(object.meta.ref, inputs.observed);
  Time served_ = status.last_schedule_time.value_or(object.meta.created_at);
};

void on_object(const Change<StoredObject>& change, const Observed& /*observed*/, const Wake& wake) {
  const StoredObject& job = change.latest();
  if (job.kind == model::kRayJob && job.controller.kind == model::kRayCronJob &&
      (!change.is_edit() || status_of_job(*change.before).phase != status_of_job(job).phase))
    wake(job.controller.name);
}

/// The next step for a stored RayCronJob. If several scheduled times have passed, only the newest gets a job.
Plan plan_cron_job(JsonView object, const Inputs& inputs) {
  return run_pass<CronPass>(object, inputs, [](CronPass& pass) { pass.decide(); });
}

}  // namespace

const Controller& cron_job_controller() {
  static const Controller controller{
      .kind = model::cron_job_kind(), .plan = plan_cron_job, .on_object = on_object};
  return controller;
}

}  // namespace helio::plan
