#pragma once

#include "model/cluster/cluster.h"

namespace helio::inspect {

/// What keeps a group's Pods from being created, or Ray from starting in them. The operator does not refuse
/// a spec for these, since a webhook may put them right.
Problems check_groups(const model::ClusterSpec& spec);

}  // namespace helio::inspect
