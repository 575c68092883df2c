#pragma once

#include <string>
#include <vector>

#include "layout/nodes.h"
#include "plan/observed.h"

namespace helio::plan {

struct NewWorker {
  layout::Node node;
  std::string replica_name;  ///< Empty for a host that is tied to no others.
};

struct Scaling {
  std::vector<const PodView*> remove;
  std::vector<NewWorker> add;
};

struct ScalingPolicy {
  /// False while the autoscaler chooses who goes, by name.
  bool remove_any_surplus = true;
  /// Creating Pods has been failing, so a replica that lacks hosts is more likely unfinished than broken.
  bool creation_is_failing = false;
  bool index_labels = true;
  size_t max_additions = 0;
  std::string entropy;
};

/// Brings a group's Pods toward its spec. A replica is `hosts` Pods that come and go together; one host is
/// the common case. Pods that are terminating hold their replica's place until they are gone.
Scaling scale_group(const model::GroupSpec& group, const std::vector<const PodView*>& pods,
                    const ScalingPolicy& policy);

}  // namespace helio::plan
