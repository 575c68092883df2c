#pragma once

#include <optional>
#include <string_view>

#include "base/problem.h"
#include "model/job/job.h"

namespace helio::render {

inline constexpr std::string_view kSubmitterGroup = "submittergroup";

/// Pods that should start together or not at all: those of a RayCluster, or those of a RayJob.
struct Gang {
  const ObjectMeta& owner;
  const model::ClusterSpec* cluster;  ///< Null while none is wanted.
  Json submitter = {};                ///< The Pod template, if a Job is to submit.
};

/// All that differs between batch schedulers. This base class stands for Kubernetes' own.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  /// Hands over a Pod, or a Pod template, of the gang's group `group`.
  virtual void claim(const Gang& /*gang*/, std::string_view /*group*/, Json& /*pod*/) const {}
  /// For a job's cluster, which cannot tell from its own spec what else is in the gang.
  [[nodiscard]] virtual StringMap cluster_annotations(const Gang& /*gang*/) const { return {}; }
  /// What must exist before any Pod does.
  [[nodiscard]] virtual std::optional<Json> pod_group(const Gang& /*gang*/) const { return std::nullopt; }
  /// Empty if it has no PodGroups.
  [[nodiscard]] virtual std::string_view pod_group_api_version() const { return ""; }
  /// `job` is null for anything but a job.
  virtual void check(const ObjectMeta& /*owner*/, const model::JobSpec* /*job*/,
                     Problems& /*problems*/) const {}
};

const Strings& batch_scheduler_names();
/// Kubernetes' own, unless `name` is one of those.
const Scheduler& scheduler_named(std::string_view name);

}  // namespace helio::render
