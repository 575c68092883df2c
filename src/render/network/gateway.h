#pragma once

#include <vector>

#include "model/service/service.h"

namespace helio::render {

inline constexpr std::string_view kGatewayApiVersion = "gateway.networking.k8s.io/v1";

struct Backend {
  const model::RayCluster* cluster;
  int64_t weight;
};

/// What splits the traffic of a service with incremental upgrades. Both spell out what an API server would
/// fill in, so that they can be compared with what it holds.
Json gateway(const model::RayService& service);
Json http_route(const model::RayService& service, const std::vector<Backend>& backends);

}  // namespace helio::render
