#pragma once

#include "model/service/service.h"
#include "render/settings.h"

namespace helio::render {

Json head_service(const model::RayCluster& cluster, const Settings& settings);

/// The head Service's port that leads to the dashboard.
int64_t dashboard_service_port(const model::RayCluster& cluster, const Settings& settings);

/// A copy of the head Service whose name stays the same, whichever cluster `parent` is using.
Json head_service_alias(const ObjectMeta& parent, const model::RayCluster& cluster, const Settings& settings);

/// Gives the hosts of multi-host replicas DNS names.
Json headless_worker_service(const model::RayCluster& cluster);

/// Spreads Serve requests over all nodes.
Json serve_service(const model::RayCluster& cluster);
bool wants_serve_service(const model::RayCluster& cluster);

/// The Service that takes a RayService's requests, and sends them to `cluster`.
Json stable_serve_service(const model::RayService& service, const model::RayCluster& cluster);
/// A per-cluster Serve Service, used as an HTTPRoute backend during incremental upgrades.
Json backend_serve_service(const model::RayCluster& cluster);

}  // namespace helio::render
