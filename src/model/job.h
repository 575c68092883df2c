#pragma once

#include <optional>
#include <string>

#include "model/cluster.h"
#include "model/job_status.h"

namespace helio::model {

enum class SubmissionMode : uint8_t { kKubernetesJob, kHttp, kInteractive, kSidecar, kUnknown };

const Strings& submission_mode_names();

/// In order of how much is deleted.
enum class DeletionPolicy : uint8_t { kNone, kWorkers, kCluster, kSelf };

/// What to delete, and when. The older pair of `onSuccess` and `onFailure` is read as two rules.
struct DeletionRule {
  FieldPath path;
  DeletionPolicy policy = DeletionPolicy::kNone;
  std::string ray_status;  ///< To match. Empty for any failure of the RayJob.
  Duration delay{};
};

/// What a job's annotations ask for.
struct JobOptions {
  Duration first_retry_delay = 5s;
  int64_t disruption_retries = 0;

  static JobOptions from(const StringMap& annotations, Problems& problems);
};

inline constexpr const char* kDisruptionRetries = "heliostat.dev/disruption-retries";

struct JobSpec {
  FieldPath path;
  Json json;  ///< As written, for the fields that are only passed on.
  std::string entrypoint;
  std::string job_id;
  SubmissionMode mode = SubmissionMode::kKubernetesJob;
  std::optional<ClusterSpec> cluster;
  bool selects_cluster = false;  ///< Runs on an existing cluster, which it does not own.
  std::string selected_cluster;
  int64_t backoff_limit = 0;
  std::optional<Duration> active_deadline;
  std::optional<Duration> pre_running_deadline;
  bool shutdown_after_finish = false;
  Duration ttl_after_finish{};
  std::vector<DeletionRule> deletion_rules;
  bool suspended = false;

  static JobSpec from(JsonView spec, const FieldPath& path = FieldPath() / "spec");

  JsonView operator[](std::string_view field) const { return JsonView(json)[field]; }
  /// Whether the submitter Pod runs a command of the user's instead of the entrypoint.
  [[nodiscard]] bool has_own_submitter_command() const;
  /// Whether the runtime environment names files, which only a submitter beside them can read.
  [[nodiscard]] bool names_local_files() const;
};

struct RayJob {
  ObjectMeta meta;
  JobSpec spec;
  JobOptions options;
  JobStatus status;

  /// Reads whatever is there; `validate` says whether it makes sense.
  static RayJob from(JsonView object);
};

/// The body of the request that submits a valid job to Ray.
Json submission(const JobSpec& spec, const std::string& job_id);

}  // namespace helio::model
