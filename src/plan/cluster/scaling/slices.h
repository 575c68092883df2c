#pragma once

#include <vector>

#include "plan/cluster/pass.h"
#include "plan/cluster/scaling/scaling.h"

namespace helio::plan {

/// What TPU slices need beyond other replicas.

/// Sets the conditions about quotas, autoscaling and webhooks.
void observe_slices(ClusterPass& pass);
/// Why a group lacks slices, if that is not for a Pod to say.
Trouble slice_trouble(ClusterPass& pass, const model::GroupSpec& group, const Pods& pods);
Trouble stuck_host_trouble(ClusterPass& pass, const Pods& pods);

void adapt_to_slices(ClusterPass& pass, const model::GroupSpec& group, ScalingPolicy& policy);
/// Must come before any Pod is removed. `scalings` has one for each worker group.
void keep_slice_records(ClusterPass& pass, const std::vector<Scaling>& scalings);

}  // namespace helio::plan
