#pragma once

#include "plan/core/plan.h"

namespace helio::plan {

/// The next step for a stored RayCluster.
Plan plan_cluster(JsonView object, const Inputs& inputs);

}  // namespace helio::plan
