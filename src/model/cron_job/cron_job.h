#pragma once

#include <optional>
#include <string>

#include "model/job/job.h"

namespace helio::model {

/// What a cron job's annotations ask for.
struct CronOptions {
  /// What a tick does while an earlier job has not ended.
  enum class Concurrency : uint8_t { kAllow, kForbid, kReplace };

  Concurrency concurrency = Concurrency::kAllow;
  std::optional<int64_t> history_limit;
  std::optional<Duration> start_deadline;

  static CronOptions from(const StringMap& annotations, Problems& problems);
};

struct CronJobStatus {
  std::optional<Time> last_schedule_time;
  Conditions conditions;

  [[nodiscard]] Json to_json() const;
  bool operator==(const CronJobStatus&) const = default;
};

struct RayCronJob {
  ObjectMeta meta;
  std::string schedule;
  std::optional<std::string> time_zone;  ///< Unset means the operator's time zone.
  bool suspended = false;
  JobSpec job;
  Json job_metadata;  ///< The labels and annotations that the template gives to each job.
  CronOptions options;
  CronJobStatus status;

  /// Parses without validating; see `validate`.
  static RayCronJob from(JsonView object);

  /// The annotations that are passed on to its jobs, as options for them or their clusters.
  [[nodiscard]] StringMap job_annotations() const;
};

/// Whether a RayCronJob's `jobTemplate` has the job's fields under `spec`, and not directly.
inline bool has_nested_job_spec(JsonView cron_job) {
  return cron_job["spec"]["jobTemplate"]["spec"].exists();
}

}  // namespace helio::model
