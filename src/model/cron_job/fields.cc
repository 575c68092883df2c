#include <algorithm>

#include <fmt/format.h>

#include "base/error.h"
#include "base/schedule/cron.h"
#include "model/kinds.h"
#include "model/name_rules.h"
#include "model/schema/shape_check.h"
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

/// KubeRay has a RayJob's spec here up to v1.7, and its metadata and spec from v1.8. Both forms have a field
/// `metadata`, of different types, so `check_template` checks it.
Schema job_template() {
  Schema both = job_kind().spec;
  *std::ranges::find(both.fields, "metadata", &Field::name) = {
      "metadata", Schema(), "Beside spec, the labels and annotations of each RayJob."};
  both.fields.push_back({"spec", job_kind().spec, "The spec of each RayJob."});
  return both;
}

void check_template(JsonView written, Severity mistake_severity, Problems& problems) {
  const FieldPath path = FieldPath() / "spec" / "jobTemplate";
  const Schema texts = shape::map_of(shape::text());
  const bool has_spec = written["spec"].exists();
  if (written["metadata"].exists())
    check_shape(
        has_spec ? shape::object(
                       {{"labels", texts}, {"annotations", texts}, {"creationTimestamp", shape::timestamp()}})
                 : texts,
        written["metadata"].json(), path / "metadata", mistake_severity, problems);
  if (!has_spec) return;
  for (const Field& field : job_kind().spec.fields) {
    if (field.name != "metadata" && written[field.name].exists() &&
        written[field.name].json() != field.schema.default_value)
      problems.error(path / field.name, "cannot stand beside spec", "move it into spec");
  }
  for (const auto& [key, value] : written["metadata"]["labels"].text_map()) {
    if (!is_label_key(key) || !is_label_value(value))
      problems.error(path / "metadata" / "labels" / key, "is not a valid label");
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
  check_template(object["spec"]["jobTemplate"], mistake_severity, problems);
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
          required("jobTemplate", job_template(),
                   "The metadata and spec of each RayJob, or only the fields of its spec."),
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
