#pragma once

#include "plan/cluster_pass.h"

namespace helio::plan {

/// Fills in the part of the status that KubeRay has too.
void observe_status(ClusterPass& pass);

}  // namespace helio::plan
