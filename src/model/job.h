#pragma once

#include <optional>
#include <string>

#include "model/cluster.h"
#include "model/job_status.h"

namespace helio::model {

enum class SubmissionMode : uint8_t { kKubernetesJob, kHttp, kInteractive, kSidecar, kUnknown };

const Strings& submission_mode_names();

struct JobSpec {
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
  bool suspended = false;

  static JobSpec from(JsonView spec);

  JsonView operator[](std::string_view field) const { return JsonView(json)[field]; }
  /// Whether the submitter Pod runs a command of the user's instead of the entrypoint.
  [[nodiscard]] bool has_own_submitter_command() const;
};

struct RayJob {
  ObjectMeta meta;
  JobSpec spec;
  JobStatus status;

  /// Reads whatever is there; `validate` says whether it makes sense.
  static RayJob from(JsonView object);
};

/// The body of the request that submits a valid job to Ray.
Json submission(const JobSpec& spec, const std::string& job_id);

}  // namespace helio::model
