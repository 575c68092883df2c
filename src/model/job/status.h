#pragma once

#include <optional>
#include <string>

#include "model/cluster/status.h"

namespace helio::model {

/// `jobDeploymentStatus`: the operator's view of a RayJob.
enum class JobPhase : uint8_t {
  kNew,
  kInitializing,
  kWaiting,
  kRunning,
  kComplete,
  kFailed,
  kValidationFailed,
  kSuspending,
  kSuspended,
  kRetrying,
  kUnknown,  ///< Written by something newer than this program.
};

std::string_view to_string(JobPhase phase);
inline bool has_ended(JobPhase phase) { return phase == JobPhase::kComplete || phase == JobPhase::kFailed; }

struct JobStatus {
  JobPhase phase = JobPhase::kNew;
  std::string ray_status;
  std::string reason;
  std::string message;
  std::string job_id;
  std::string cluster_name;
  std::string dashboard_url;
  ClusterStatus cluster_status;
  std::optional<Time> start_time;
  std::optional<Time> end_time;
  std::optional<Time> ray_start_time;
  std::optional<Time> ray_end_time;
  std::optional<Time> check_failing_since;
  int64_t succeeded = 0;
  int64_t failed = 0;
  int64_t observed_generation = 0;

  static JobStatus from(JsonView json);
  [[nodiscard]] Json to_json() const;
  bool operator==(const JobStatus&) const = default;
};

}  // namespace helio::model
