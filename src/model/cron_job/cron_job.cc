#include "model/cron_job/cron_job.h"

#include "model/annotation_reader.h"

namespace helio::model {
namespace {

constexpr const char* kConcurrencyPolicy = "heliostat.dev/concurrency-policy";
constexpr const char* kHistoryLimit = "heliostat.dev/history-limit";
constexpr const char* kStartDeadline = "heliostat.dev/start-deadline";

}  // namespace

CronOptions CronOptions::from(const StringMap& annotations, Problems& problems) {
  AnnotationReader reader(annotations, problems);
  CronOptions options;
  const std::string policy = reader.choice(kConcurrencyPolicy, {"Allow", "Forbid", "Replace"});
  if (policy != "Allow")
    options.concurrency = policy == "Forbid" ? Concurrency::kForbid : Concurrency::kReplace;
  options.history_limit = reader.count(kHistoryLimit);
  options.start_deadline = reader.duration(kStartDeadline, 1s);
  reader.warn_of_misspellings();
  return options;
}

RayCronJob RayCronJob::from(JsonView object) {
  const JsonView spec = object["spec"];
  Problems reported_elsewhere;
  RayCronJob cron;
  cron.meta = ObjectMeta::of(object);
  cron.schedule = spec["schedule"].text();
  // Go's name for the zone of the process.
  if (spec["timeZone"].exists() && spec["timeZone"].text() != "Local")
    cron.time_zone = spec["timeZone"].text();
  cron.suspended = spec["suspend"].is_true();
  cron.job = JobSpec::from(spec["jobTemplate"], FieldPath() / "spec" / "jobTemplate");
  cron.options = CronOptions::from(cron.meta.annotations, reported_elsewhere);
  cron.last_schedule_time = parse_time(object["status"]["lastScheduleTime"].text());
  return cron;
}

StringMap RayCronJob::job_annotations() const {
  StringMap passed = meta.annotations;
  std::erase_if(passed, [](const auto& one) { return !one.first.starts_with(kOwnAnnotationPrefix); });
  for (const char* own : {kConcurrencyPolicy, kHistoryLimit, kStartDeadline}) passed.erase(own);
  return passed;
}

}  // namespace helio::model
