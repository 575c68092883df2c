#pragma once

#include <optional>
#include <string>

#include "model/annotations.h"
#include "model/cluster/cluster.h"
#include "model/job/status.h"

namespace helio::model {

enum class SubmissionMode : uint8_t { kKubernetesJob, kHttp, kInteractive, kSidecar, kUnknown };

const Strings& submission_mode_names();

/// In order of how much is deleted.
enum class DeletionPolicy : uint8_t { kNone, kWorkers, kCluster, kSelf };

/// What to delete, and when. The older pair of `onSuccess` and `onFailure` is read as two rules.
struct DeletionRule {
  FieldPath path;
  DeletionPolicy policy = DeletionPolicy::kNone;
  std::string ray_status;  ///< The jobStatus to match. Empty matches any failure of the RayJob.
  Duration delay{};
};

/// What a job's annotations ask for.
struct JobOptions {
  Duration first_retry_delay{};
  int64_t disruption_retries = 0;
  std::optional<Duration> submit_within = {};
  bool releases_gpus = false;
  std::optional<Duration> keep_outputs = {};
  Duration keep_outputs_on_gpus{};
  bool keeps_log = false;
  bool starts_at_minimum = false;

  static JobOptions from(const StringMap& annotations, Problems& problems);
};

/// The `reason` of a job that was not submitted within `annotation::kSubmitWithin`.
inline constexpr const char* kAbandoned = "Abandoned";
inline constexpr const char* kRunsOnce =
    "The spec was edited after the job was submitted. A RayJob runs only once: to run the new spec, delete "
    "it and apply it again";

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
  /// Whether no Pod submits the job and copies its log.
  [[nodiscard]] bool lacks_submitter() const {
    return mode == SubmissionMode::kInteractive || mode == SubmissionMode::kHttp;
  }
  /// Whether the runtime environment names local files, which only a submitter that has them can read.
  [[nodiscard]] bool names_local_files() const;
};

struct RayJob {
  ObjectMeta meta;
  JobSpec spec;
  JobOptions options;
  JobStatus status;

  /// Parses without validating; see `validate`.
  static RayJob from(JsonView stored);

  [[nodiscard]] std::string abbreviated_entrypoint() const;
  /// A hash of the fields that say what runs. Clean-up, deadlines and retries are not among them.
  [[nodiscard]] std::string work_hash() const;
  /// Whether the spec was edited after the job was submitted, so that the status describes an older spec.
  [[nodiscard]] bool was_edited_since_it_ran() const;
};

/// The files and folders that a runtime environment names by path, not by URL.
Strings local_paths_in(JsonView runtime_env);

/// A variable of the Ray containers. It holds a Python program that runs a command, and hides secret values
/// in its output.
inline constexpr const char* kSecretFilter = "HELIO_HIDE_SECRETS";

/// The body of the request that submits a valid job to Ray.
Json submission(const JobSpec& spec, const std::string& job_id);

}  // namespace helio::model
