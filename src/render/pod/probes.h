#pragma once

#include "model/cluster/cluster.h"

namespace helio::render {

/// Whether the Pods of this group are a service's workers, and run a Serve proxy to take its requests.
bool is_worker_with_proxy(const model::RayCluster& cluster, const model::GroupSpec& group);

/// Gives the Ray container whichever of the readiness and liveness probes it lacks, and a startup probe if
/// it lacks both.
void add_probes(Json& container, const model::RayCluster& cluster, const model::GroupSpec& group);

}  // namespace helio::render
