#include "sim/cron_user.h"

#include "render/job/cron_job.h"
#include "sim/oracle.h"
#include "support/objects.h"

namespace helio::testing {
namespace {

ObjectRef cron_ref() { return {"ray.io/v1", "RayCronJob", "ns", "cron"}; }

}  // namespace

void CronUser::create_all() {
  if (stage_.server.find(cron_ref())) return;
  stage_.server.add(stored_cron_job(fmt::format(
      R"({{metadata: {{annotations: {{heliostat.dev/concurrency-policy: {}, heliostat.dev/history-limit: "{}"}}}},
           spec: {{schedule: "* * * * *", jobTemplate: {{submissionMode: HTTPMode, rayClusterSpec: {{workerGroupSpecs: []}}}}}}}})",
      policy_, history_limit_)));
}

std::string CronUser::edit() {
  const std::chrono::minutes pause(stage_.dice.percent(20) ? 600 : 1);
  stage_.server.now += pause;
  return "lets pass " + format_duration(pause);
}

void CronUser::correct_mistakes() { stage_.server.edit(cron_ref(), yaml("spec: {suspend: true}")); }

void CronUser::check_safety() {
  const auto& history = stage_.server.history();
  for (; checked_changes_ < history.size(); ++checked_changes_) {
    const ObjectRef& ref = history[checked_changes_].meta.ref;
    if (ref.kind != "RayJob") continue;
    const auto [known, is_new] = uids_.emplace(ref.name, ref.uid);
    require(known->second == ref.uid, "the tick of " + ref.name + " was served twice");
    require(!is_new || render::minute_of_scheduled_job(ref.name) > stage_.planned_since - 1min,
            "an old tick was served");
  }
  const auto is_running = [](const auto* job) {
    return !has_ended(model::JobStatus::from(JsonView(job->object)["status"]).phase);
  };
  require(policy_ == "Allow" || std::ranges::count_if(stage_.server.living("RayJob"), is_running) <= 1,
          "two jobs overlap");
}

void CronUser::check_outcome() const {
  require(stage_.server.all("RayJob").size() <= 2 * history_limit_, "the history is too long");
}

}  // namespace helio::testing
