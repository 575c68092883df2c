#pragma once

#include <string>

#include "operator/caches.h"

namespace helio::op {

/// Prometheus metrics about each RayCluster and RayJob, under KubeRay's names.
std::string resource_metrics(const Caches& caches);

}  // namespace helio::op
