#include "plan/cron_job/cron_job.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "base/error.h"
#include "base/schedule/cron.h"
#include "model/cron_job/cron_job.h"
#include "model/kinds.h"
#include "plan/core/admission.h"
#include "render/job/cron_job.h"

namespace helio::plan {
namespace {

using Concurrency = model::CronOptions::Concurrency;
using model::JobPhase;

/// One that is refused never ran, and must not hold up the rest for ever.
bool is_over(const ScheduledJob& job) {
  return has_ended(job.phase) || job.phase == JobPhase::kValidationFailed;
}

class CronPass {
 public:
  CronPass(const model::RayCronJob& cron, const Inputs& inputs, Plan& plan)
      : cron_(cron),
        inputs_(inputs),
        plan_(plan),
        jobs_(inputs.observed.jobs_of(cron.meta.ref)),
        served_(cron.last_schedule_time.value_or(cron.meta.created_at)) {}

  void keep_schedule() {
    const std::string name = cron_.time_zone.value_or(inputs_.settings.time_zone);
    const std::optional<TimeZone> zone = TimeZone::find(name);
    if (!zone) throw Error("there is no time zone {:?}", name);
    const CronSchedule schedule = CronSchedule::parse(cron_.schedule);
    const std::optional<Time> due = schedule.last_after(served_, inputs_.now, *zone);
    plan_.wake_at = schedule.first_after(due.value_or(served_), *zone);
    if (!due || !serve(*due)) return;
    plan_.status = JsonObject{{"lastScheduleTime", format_time(*due)}};
    if (const Time first = schedule.first_after(served_, *zone).value_or(*due); first < *due) {
      warn("MissedSchedule",
           fmt::format("Skipped the ticks from {} until before {}", format_time(first), format_time(*due)));
    }
  }

  /// For a job whose tick is not the one that is due now, as after a crash or a suspension.
  void record_newest_job() {
    const std::optional<Time> newest =
        jobs_.empty() ? std::nullopt : render::minute_of_scheduled_job(jobs_.back().ref.name);
    if (!plan_.status && newest > served_)
      plan_.status = JsonObject{{"lastScheduleTime", format_time(newest.value_or(served_))}};
  }

  /// Successes and failures are counted apart, so that a failure is not pushed out before anybody has seen
  /// it.
  void trim_history() {
    if (!cron_.options.history_limit) return;
    std::map<bool, int64_t> kept;
    for (const ScheduledJob& job : std::views::reverse(jobs_)) {
      // Until its tick is recorded, the job is all that keeps that from being served again.
      if (!is_over(job) || job.deleting || render::minute_of_scheduled_job(job.ref.name) > served_) continue;
      if (++kept[job.phase == JobPhase::kComplete] > *cron_.options.history_limit)
        remove(job, "it is beyond the history limit");
    }
  }

 private:
  /// Returns whether the tick is done with.
  bool serve(Time tick) {
    Json job = render::scheduled_job(cron_, tick);
    const std::string name = ObjectRef::of(job).name;
    if (std::ranges::any_of(jobs_, [&](const ScheduledJob& one) { return one.ref.name == name; }))
      return true;
    if (const auto deadline = cron_.options.start_deadline;
        deadline && plan_.reached(tick + *deadline, inputs_.now)) {
      warn("MissedSchedule", fmt::format("Skipped the tick of {}, which could not start within {}",
                                         format_time(tick), format_duration(*deadline)));
      return true;
    }
    if (make_way()) plan_.actions.push_back({Create{std::move(job)}, "RayJob"});
    return false;
  }

  /// Returns whether a job may start.
  bool make_way() {
    if (cron_.options.concurrency == Concurrency::kAllow) return true;
    for (const ScheduledJob& job : jobs_) {
      if (is_over(job)) continue;
      plan_.waiting_for = fmt::format("RayJob {} to end", job.ref.name);
      if (cron_.options.concurrency == Concurrency::kReplace) remove(job, "the next tick replaces it");
    }
    if (plan_.waiting_for.empty()) return true;
    if (cron_.options.concurrency == Concurrency::kForbid)
      plan_.events.push_back({.reason = "JobAlreadyActive", .message = "Waiting for " + plan_.waiting_for});
    return false;
  }

  void remove(const ScheduledJob& job, const std::string& why) {
    if (!job.deleting && plan_.actions.size() < kMaxActionsPerPass)
      plan_.actions.push_back({Delete{job.ref}, "RayJob", job.ref.name, why});
  }

  void warn(std::string reason, std::string message) {
    plan_.events.push_back({.is_warning = true, .reason = std::move(reason), .message = std::move(message)});
  }

  const model::RayCronJob& cron_;
  const Inputs& inputs_;
  Plan& plan_;
  std::vector<ScheduledJob> jobs_;
  Time served_;
};

}  // namespace

Plan plan_cron_job(JsonView object, const Inputs& inputs) {
  const auto cron = model::RayCronJob::from(object);
  Plan plan;
  if (cron.meta.deleting) return plan;
  // KubeRay's CRD has no field for any of this, so events say it.
  const Problems problems = review(object, inputs.settings);
  if (problems.has_errors()) {
    plan.events.push_back(refusal_event(model::kRayCronJob, problems));
    return plan;
  }
  if (!cron.last_schedule_time) add_warning_event(problems, plan);
  CronPass pass(cron, inputs, plan);
  if (cron.suspended) {
    plan.events.push_back(
        {.reason = "SuspendedRayCronJob", .message = "No jobs are created while it is suspended"});
  } else {
    pass.keep_schedule();
  }
  pass.record_newest_job();
  pass.trim_history();
  return plan;
}

}  // namespace helio::plan
