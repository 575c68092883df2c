#include "model/kinds.h"
#include "model/validate.h"

namespace helio::model {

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
      .status = object({{"lastScheduleTime", timestamp(), "The last tick that was served or skipped."}}),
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
