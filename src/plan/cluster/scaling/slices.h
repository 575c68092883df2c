#pragma once

#include <vector>

#include "plan/cluster/pass.h"
#include "plan/cluster/scaling/scaling.h"

namespace helio::plan {

/// The extra handling that TPU slices need, beyond that of other replicas.

/// Sets the conditions about quotas, autoscaling and webhooks.
void observe_slices(ClusterPass& pass);
/// Why a group lacks slices, for causes that no Pod's status shows.
Trouble slice_trouble(ClusterPass& pass, const model::GroupSpec& group, const Pods& pods);
Trouble stuck_host_trouble(ClusterPass& pass, const Pods& pods);

void adapt_to_slices(ClusterPass& pass, const model::GroupSpec& group, ScalingPolicy& policy);
/// Stores slice indices and corrects `replicas`. Call before removing Pods, with one Scaling for each group.
void keep_slice_records(ClusterPass& pass, const std::vector<Scaling>& scalings);

}  // namespace helio::plan
