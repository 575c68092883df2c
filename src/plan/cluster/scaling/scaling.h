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
  std::string replica_name;  ///< Empty for a host that is tied to no others.
};

struct Removal {
  const PodView* pod;
  std::string why;
};

struct Scaling {
  std::vector<Removal> remove;
  std::vector<Removal> retire;  ///< To be drained first.
  std::vector<NewWorker> add;
  /// While there are replicas to retire: how many the group has, those included.
  int64_t size_to_keep = 0;
  /// The indices that the group has or is about to have. Empty if they are simply the lowest.
  std::set<int64_t> places;
};

struct ScalingPolicy {
  /// False while the autoscaler chooses who goes, by name.
  bool remove_any_surplus = true;
  /// Creating Pods has been failing, so a replica that lacks hosts is more likely unfinished than broken.
  bool creation_is_failing = false;
  /// A replica that lacks hosts is removed, and none is added.
  bool is_over_quota = false;
  /// The highest indices go first, whatever work they have.
  bool keeps_lowest_indices = false;
  /// What an earlier pass gave as `Scaling::places`.
  std::set<int64_t> places;
  /// A TPU slice, whose hosts are of no use without each other.
  bool is_atomic = false;
  /// A slice with a Pod made since then may still be getting the rest.
  Time recently = Time::max();
  bool index_labels = true;
  /// Without a head no worker is ready, and that says nothing about it.
  bool head_is_ready = true;
  int64_t max_unavailable = 0;  ///< None means no roll-out.
  size_t max_additions = 0;
  std::string entropy;

  std::function<bool(const PodView&)> is_outdated;
  /// Whether a Pod that has failed must stay a while longer.
  std::function<bool(const PodView&)> is_backing_off;
  /// Whether Ray has work on a Pod; nothing until it has been asked. Called only if that decides something.
  std::function<std::optional<bool>(const PodView&)> is_busy;
};

/// Brings a group's Pods toward its spec. A replica is `hosts` Pods that come and go together; one host is
/// the common case. Pods that are terminating hold their replica's place until they are gone.
Scaling scale_group(const model::GroupSpec& group, const Pods& pods, const ScalingPolicy& policy);

}  // namespace helio::plan
