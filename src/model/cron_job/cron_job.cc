#include "model/cron_job/cron_job.h"

#include "model/annotation_reader.h"
#include "model/annotations.h"

namespace helio::model {
CronOptions CronOptions::from(const StringMap& annotations, Problems& problems) {
  AnnotationReader reader(annotations, problems);
  CronOptions options;
  const std::string policy = reader.choice(annotation::kConcurrencyPolicy);
  if (policy != "Allow")
    options.concurrency = policy == "Forbid" ? Concurrency::kForbid : Concurrency::kReplace;
  options.history_limit = reader.count(annotation::kHistoryLimit);
  options.start_deadline = reader.duration(annotation::kStartDeadline);
  reader.warn_of_misspellings();
  return options;
}

Json CronJobStatus::to_json() const {
  JsonObject json;
  if (last_schedule_time) json["lastScheduleTime"] = format_time(*last_schedule_time);
  if (!conditions.all().empty()) json["conditions"] = conditions.to_json();
  return json;
}

RayCronJob RayCronJob::from(JsonView object) {
  const JsonView spec = object["spec"];
  Problems reported_elsewhere;
  RayCronJob cron;
  cron.meta = ObjectMeta::of(object);
  cron.schedule = spec["schedule"].text();
  // "Local" is Go's name for the zone of the process.
  if (spec["timeZone"].exists() && spec["timeZone"].text() != "Local")
    cron.time_zone = spec["timeZone"].text();
  cron.suspended = spec["suspend"].is_true();
  const FieldPath path = FieldPath() / "spec" / "jobTemplate";
  if (has_nested_job_spec(object)) {
    cron.job = JobSpec::from(spec["jobTemplate"]["spec"], path / "spec");
    cron.job_metadata = spec["jobTemplate"]["metadata"].json();
  } else {
    cron.job = JobSpec::from(spec["jobTemplate"], path);
  }
  cron.options = CronOptions::from(cron.meta.annotations, reported_elsewhere);
  cron.status.last_schedule_time = parse_time(object["status"]["lastScheduleTime"].text());
  cron.status.conditions = Conditions::from(object["status"]["conditions"]);
  return cron;
}

StringMap RayCronJob::job_annotations() const {
  StringMap passed = meta.annotations;
  std::erase_if(passed, [](const auto& one) { return !one.first.starts_with(annotation::kPrefix); });
  for (const char* own :
       {annotation::kConcurrencyPolicy, annotation::kHistoryLimit, annotation::kStartDeadline})
    passed.erase(own);
  for (const auto& [key, value] : JsonView(job_metadata)["annotations"].text_map()) passed[key] = value;
  return passed;
}

}  // namespace helio::model
