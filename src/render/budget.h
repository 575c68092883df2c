#pragma once

#include "model/cluster/cluster.h"

namespace helio::render {

inline constexpr const char* kBudgetApiVersion = "policy/v1";
inline constexpr const char* kBudget = "PodDisruptionBudget";

/// The budget of all Ray Pods of a cluster. It gives `minAvailable`, since Kubernetes can work out a
/// `maxUnavailable` only for an owner that it can scale.
Json disruption_budget(const model::RayCluster& cluster, int64_t min_available);

/// Whether a Kubernetes label selector matches these labels. A missing selector matches nothing.
bool selects(JsonView selector, const StringMap& labels);

}  // namespace helio::render
