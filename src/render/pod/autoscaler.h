#pragma once

#include <vector>

#include "model/cluster/cluster.h"
#include "render/settings.h"

namespace helio::render {

inline constexpr const char* kLaunchLimit = "AUTOSCALER_MAX_CONCURRENT_LAUNCHES";

/// The container that runs Ray's autoscaler beside the head. The volumes that it needs go into `pod_spec`.
Json autoscaler_sidecar(const model::RayCluster& cluster, const Settings& settings, Json& pod_spec);

/// The autoscaler's Role and RoleBinding, and its ServiceAccount unless the head's template names one.
std::vector<Json> autoscaler_rbac(const model::RayCluster& cluster);

}  // namespace helio::render
