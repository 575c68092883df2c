#include <fmt/format.h>

#include "base/error.h"
#include "base/schedule/cron.h"
#include "model/kinds.h"
#include "model/validate.h"

namespace helio::model {
namespace {

void check_schedule(const std::string& schedule, const TimeZone& zone, Problems& problems) {
  const FieldPath path = FieldPath() / "spec" / "schedule";
  if (contains(schedule, "TZ")) {
    problems.error(path, "cannot name a time zone", "use timeZone");
    return;
  }
  try {
    if (!CronSchedule::parse(schedule).first_after(Time(), zone))
      problems.warn("never-scheduled", path, "names a day that never comes");
  } catch (const Error& error) {
    problems.error(path, fmt::format("is not a schedule: {}", error.what()),
                   "write one such as \"30 2 * * mon-fri\"");
  }
}

void check_cron_job(JsonView object, Severity mistake_severity, Problems& problems) {
  const auto cron = RayCronJob::from(object);
  if (const std::optional<TimeZone> zone = TimeZone::find(cron.time_zone.value_or("UTC"))) {
    check_schedule(cron.schedule, *zone, problems);
  } else {
    problems.error(FieldPath() / "spec" / "timeZone",
                   fmt::format("{:?} is not a time zone", cron.time_zone.value_or("")),
                   "write one such as Europe/Oslo or UTC");
  }
  CronOptions::from(cron.meta.annotations, problems);
  check_job(cron.job, cron.job_annotations(), mistake_severity, problems);
}

}  // namespace

const Kind& cron_job_kind() {
  using namespace shape;  // NOLINT(google-build-using-namespace): the table is written in this vocabulary
  static const Kind kind{
      .name = std::string(kRayCronJob),
      .description = "A RayJob that is created on a schedule.",
      .spec = object({
          required("schedule", text(), "Five cron fields, or a descriptor such as @daily."),
          {"timeZone", text(), "The zone of the schedule, such as Europe/Oslo. Unset means the operator's."},
          {"suspend", boolean(), "Creates no more jobs, until it is unset."},
          required("jobTemplate", job_kind().spec, "The spec of each RayJob."),
      }),
      .status = object({{"lastScheduleTime", timestamp(), "The last tick that was served or skipped."},
                        *cluster_kind().status.find_field("conditions")}),
      .columns = {{"schedule", "string", ".spec.schedule"},
                  {"timezone", "string", ".spec.timeZone"},
                  {"last schedule", "date", ".status.lastScheduleTime"},
                  {"age", "date", ".metadata.creationTimestamp"},
                  {"suspend", "boolean", ".spec.suspend"}},
      .max_name_length = 36,
      .check = check_cron_job,
      .cluster_spec = [](JsonView json) { return RayCronJob::from(json).job.cluster; },
      .has_alpha_version = false,
  };
  return kind;
}

}  // namespace helio::model
