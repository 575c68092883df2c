#pragma once

#include "model/cluster/cluster.h"
#include "render/settings.h"

namespace helio::render {

inline constexpr std::string_view kIngressApiVersion = "networking.k8s.io/v1";
inline constexpr std::string_view kRouteApiVersion = "route.openshift.io/v1";

std::string ingress_name(const model::RayCluster& cluster);
std::string route_name(const model::RayCluster& cluster);

/// What exposes the dashboard: an Ingress or, on OpenShift, a Route.
Json dashboard_ingress(const model::RayCluster& cluster, const Settings& settings);

}  // namespace helio::render
