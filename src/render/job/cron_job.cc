#include "render/job/cron_job.h"

#include <fmt/format.h>

#include "model/kinds.h"
#include "render/labels.h"
#include "render/object.h"

namespace helio::render {

Json scheduled_job(const model::RayCronJob& cron, Time tick) {
  const std::string name = fmt::format("{}-{}", cron.meta.ref.name, tick.time_since_epoch() / 1min);
  Json job = owned_object(model::kRayApiVersion, model::kRayJob, name, cron.meta.labels, cron.meta);
  set_labels(job, JsonView(cron.job_metadata)["labels"].text_map());
  set_labels(job, {{label::kCronJob, cron.meta.ref.name}});
  set_annotations(job, cron.job_annotations());
  set_annotations(job, {{"ray.io/cronjob-scheduled-timestamp", format_time(tick)}});
  value_at(job, {"spec"}) = cron.job.json;
  return job;
}

std::optional<Time> minute_of_scheduled_job(const std::string& name) {
  const int64_t minutes = parse_integer(name.substr(name.rfind('-') + 1)).value_or(-1);
  return minutes >= 0 && minutes <= INT32_MAX ? std::optional(Time(std::chrono::minutes(minutes)))
                                              : std::nullopt;
}

}  // namespace helio::render
