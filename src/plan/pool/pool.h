#pragma once

#include "model/pool/pool.h"
#include "plan/core/plan.h"

namespace helio::plan {

Plan plan_pool(JsonView object, const Inputs& inputs);

/// Whether a job may claim this spare cluster now.
bool is_claimable(const model::RayCluster& spare, const model::RayClusterPool& pool, const Inputs& inputs);

}  // namespace helio::plan
