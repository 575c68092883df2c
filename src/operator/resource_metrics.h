#pragma once

#include <string>

#include "operator/caches.h"

namespace helio::op {

/// Prometheus metrics about each RayCluster, RayJob and RayService, under KubeRay's names.
std::string resource_metrics(const Caches& caches);

}  // namespace helio::op
