#pragma once

#include <optional>
#include <string_view>

#include "base/problem.h"
#include "model/job/job.h"
#include "render/settings.h"

namespace helio::render {

inline constexpr std::string_view kSubmitterGroup = "submittergroup";

/// Pods that should start together or not at all: those of a RayCluster, or those of a RayJob.
struct Gang {
  const ObjectMeta& owner;
  const model::ClusterSpec* cluster;  ///< Null while the owner needs no cluster.
  Json submitter = {};                ///< The submitter's Pod template, if there is a submitter Job.
};

/// The interface to a batch scheduler. The base class does nothing, and stands for the default scheduler.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  /// Assigns a Pod or Pod template of the gang's group `group` to this scheduler.
  virtual void claim(const Gang& /*gang*/, std::string_view /*group*/, Json& /*pod*/) const {}
  /// Annotations for a job's cluster, whose own spec does not show the rest of the gang (the submitter).
  [[nodiscard]] virtual StringMap cluster_annotations(const Gang& /*gang*/) const { return {}; }
  /// The PodGroup, if any, that must be created before the gang's Pods.
  [[nodiscard]] virtual std::optional<Json> pod_group(const Gang& /*gang*/) const { return std::nullopt; }
  /// Empty if this scheduler needs no PodGroups from us.
  [[nodiscard]] virtual std::string_view pod_group_api_version() const { return ""; }
  /// Reports settings that this scheduler cannot support. `job` is null unless `owner` is a job.
  virtual void check(const ObjectMeta& /*owner*/, const model::JobSpec* /*job*/,
                     Problems& /*problems*/) const {}
};

const Strings& batch_scheduler_names();
/// Returns the default scheduler unless `name` is in `batch_scheduler_names`.
const Scheduler& scheduler_named(std::string_view name);

/// Whether Kueue or a batch scheduler admits the object's Pods as a whole, so that none may be swapped.
bool is_queued(const StringMap& labels, const Settings& settings);

}  // namespace helio::render
