#pragma once

#include <vector>

#include "model/service/service.h"

namespace helio::render {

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
