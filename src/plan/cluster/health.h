#pragma once

#include "plan/cluster/pass.h"

namespace helio::plan {

/// Sets the conditions that say whether all is well, and why not: Ready, PodsFailing and UpToDate.
void observe_health(ClusterPass& pass);

/// Until when a Pod that has failed is kept. Replacing it waits, and its logs can be read meanwhile.
Time kept_until(const ClusterPass& pass, const PodView& pod);

}  // namespace helio::plan
