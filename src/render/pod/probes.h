#pragma once

#include "model/cluster/cluster.h"

namespace helio::render {

/// Whether this group's Pods are workers of a RayService that run a Serve proxy, and so receive requests.
bool is_worker_with_proxy(const model::RayCluster& cluster, const model::GroupSpec& group);

/// Gives the Ray container whichever of the readiness and liveness probes it lacks, and a startup probe if
/// it lacks both.
void add_probes(Json& container, const model::RayCluster& cluster, const model::GroupSpec& group);

}  // namespace helio::render
