#pragma once

#include <vector>

#include "model/cluster/cluster.h"
#include "model/service/service.h"
#include "render/settings.h"

/// The objects that route HTTP requests from outside: to a dashboard, or to the clusters of a RayService.
namespace helio::render {

inline constexpr std::string_view kIngressApiVersion = "networking.k8s.io/v1";
inline constexpr std::string_view kRouteApiVersion = "route.openshift.io/v1";

std::string ingress_name(const model::RayCluster& cluster);
std::string route_name(const model::RayCluster& cluster);

/// What exposes the dashboard: an Ingress or, on OpenShift, a Route.
Json dashboard_ingress(const model::RayCluster& cluster, const Settings& settings);

inline constexpr std::string_view kGatewayApiVersion = "gateway.networking.k8s.io/v1";

struct Backend {
  const model::RayCluster* cluster;
  int64_t weight;
};

/// The Gateway and HTTPRoute that split a RayService's traffic during incremental upgrades. Both include the
/// API server's defaults, so that they can be compared with the stored objects.
Json gateway(const model::RayService& service);
Json http_route(const model::RayService& service, const std::vector<Backend>& backends);

}  // namespace helio::render
