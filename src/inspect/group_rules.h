#pragma once

#include "model/cluster/cluster.h"

namespace helio::inspect {

/// Finds what would keep a group's Pods from being created, or Ray from starting in them. The operator does
/// not reject a spec for these problems, because a mutating webhook may fix them.
Problems check_groups(const model::ClusterSpec& spec);

}  // namespace helio::inspect
