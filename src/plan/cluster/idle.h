#pragma once

#include "plan/cluster/pass.h"

namespace helio::plan {

/// Keeps the Idle condition of a cluster that has an idle timeout, and suspends or deletes it when that is
/// up.
void watch_for_idleness(ClusterPass& pass);

}  // namespace helio::plan
