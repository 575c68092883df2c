#pragma once

#include <vector>

#include "plan/plan.h"

namespace helio::plan {

/// The Pods of one incarnation of a cluster.
struct ClusterPods {
  std::vector<const PodView*> heads;
  std::vector<const PodView*> workers;
  /// The head of another cluster of the same name, which the head Service would select too.
  const PodView* foreign_head = nullptr;

  static ClusterPods of(const ObjectMeta& cluster, const Surroundings& surroundings);
  [[nodiscard]] bool empty() const { return heads.empty() && workers.empty(); }
};

/// The status that describes a valid cluster as it is now. `last_update_time` is left as stored.
model::ClusterStatus observe_status(const model::RayCluster& cluster, const ClusterPods& pods,
                                    const Refusal* refusal, const Inputs& inputs);

}  // namespace helio::plan
