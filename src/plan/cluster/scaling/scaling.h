#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "layout/nodes.h"
#include "plan/cluster/pods.h"

namespace helio::plan {

struct NewWorker {
  layout::Node node;
  std::string replica_name;  ///< Empty for a host that is not grouped into a replica.
};

struct Removal {
  const PodView* pod;
  std::string why;
};

struct Scaling {
  std::vector<Removal> remove;
  std::vector<Removal> retire;  ///< To be drained first.
  std::vector<Removal> shrink;  ///< The same, for replicas that the group no longer needs.
  std::vector<NewWorker> add;
  /// While replicas are being drained: the group's size, including them.
  int64_t size_to_keep = 0;
  /// The replica indices that the group has or is about to have. Empty if they run from 0 without a gap.
  std::set<int64_t> places;
};

struct ScalingPolicy {
  /// False while the autoscaler chooses which Pods to delete, through workersToDelete.
  bool remove_any_surplus = true;
  /// Creating Pods has been failing, so a replica that lacks hosts is more likely unfinished than broken.
  bool creation_is_failing = false;
  /// A quota refuses Pods, so incomplete replicas are removed and none is added.
  bool is_over_quota = false;
  /// Scale down from the highest index, even if that replica is busy.
  bool keeps_lowest_indices = false;
  /// What an earlier pass gave as `Scaling::places`.
  std::set<int64_t> places;
  /// The indices of replicas that are leaving. They no longer count, but no new replica may have their index.
  std::set<int64_t> leaving = {};
  /// Replicas are added only up to this number, if other groups' replicas use up the rest of `maxReplicas`.
  int64_t room = INT64_MAX;
  /// Each replica is a TPU slice, which is useless unless it has all its hosts.
  bool is_atomic = false;
  /// An incomplete slice with a Pod created after this time may still be getting its other hosts.
  Time recently = Time::max();
  bool index_labels = true;
  /// Without a ready head no worker is ready, so a worker's readiness then means nothing.
  bool head_is_ready = true;
  int64_t max_unavailable = 0;  ///< 0 turns the rolling update off.
  size_t max_additions = 0;
  std::string entropy;

  std::function<bool(const PodView&)> is_outdated;
  /// Whether a Pod that has failed must stay a while longer.
  std::function<bool(const PodView&)> is_backing_off;
  /// Whether Ray has work on a Pod; nothing until Ray has answered. Called only when the answer matters.
  std::function<std::optional<bool>(const PodView&)> is_busy;
};

/// Groups Pods by their replica. With `each_alone`, every Pod is one.
std::vector<Pods> split_into_replicas(const Pods& pods, bool each_alone = false);

/// Brings a group's Pods toward its spec. A replica is `hosts` Pods that come and go together; one host is
/// the common case. Pods that are terminating hold their replica's place until they are gone.
Scaling scale_group(const model::GroupSpec& group, const Pods& pods, const ScalingPolicy& policy);

}  // namespace helio::plan
