#pragma once

#include "model/cluster/cluster.h"
#include "render/settings.h"

/// What a Ray Pod does between its deletion and its end.
///
/// A service's Pod is held: it keeps serving after an eviction until its work has moved. Its preStop hook
/// waits while the Pod is in the DNS records of a headless Service, which selects `label::kHold`. The
/// operator ends the wait by removing that label, and deleting the cluster ends it too. DNS carries the
/// signal because a kubelet updates no volume of a terminating Pod.
namespace helio::render {

bool holds_pods(const model::RayCluster& cluster);

Json hold_service(const model::RayCluster& cluster);

/// The shell command that runs a worker's `ray start`, and handles SIGTERM.
std::string worker_command(const model::RayCluster& cluster, const model::GroupSpec& group,
                           const std::string& start);

/// Gives Ray the Pod's grace period to drain in, and holds a service's Pod. `ray` is the Ray container.
void prepare_shutdown(const model::RayCluster& cluster, const model::GroupSpec& group,
                      const Settings& settings, Json& pod, Json& pod_spec, Json& ray);

}  // namespace helio::render
