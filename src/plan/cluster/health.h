#pragma once

#include "plan/cluster/pass.h"

namespace helio::plan {

/// Sets the health conditions: Ready, PodsFailing and UpToDate.
void observe_health(ClusterPass& pass);

/// When a failed Pod may be deleted and replaced. The delay is a back-off, and keeps its logs readable.
Time kept_until(const ClusterPass& pass, const PodView& pod);

}  // namespace helio::plan
