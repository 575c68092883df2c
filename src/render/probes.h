#pragma once

#include "model/cluster.h"

namespace helio::render {

/// Gives the Ray container whichever of the readiness and liveness probes it lacks, and a startup probe if
/// it lacks both.
void add_probes(Json& container, const model::RayCluster& cluster, const model::GroupSpec& group);

}  // namespace helio::render
