#pragma once

#include "plan/cluster/pass.h"

namespace helio::plan {

/// Fills in the part of the status that KubeRay has too.
void observe_status(ClusterPass& pass);

}  // namespace helio::plan
