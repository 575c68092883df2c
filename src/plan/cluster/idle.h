#pragma once

#include "plan/cluster/pass.h"

namespace helio::plan {

/// Maintains the Idle condition, and suspends or deletes the cluster when its idle timeout has passed.
void watch_for_idleness(ClusterPass& pass);

}  // namespace helio::plan
