#pragma once

#include <string>
#include <vector>

#include "base/json.h"

namespace helio::render {

/// The same name as KubeRay's Lease, so that the two operators never act together.
inline constexpr const char* kLeaseName = "ray-operator-leader";

/// The names of KubeRay's feature gates.
inline constexpr std::string_view kFeatureGates =
    "RayClusterStatusConditions RayJobDeletionPolicy RayMultiHostIndexing RayServiceIncrementalUpgrade "
    "RayCronJob "
    "SidecarSubmitterRestart RayClusterNetworkPolicy GCSFaultToleranceEmbeddedStorage RayClusterMTLS "
    "RayClusterHistoryServer KubernetesWAS";

struct Installation {
  std::string ns = "default";
  std::string image;
  Strings watched_namespaces;  ///< Empty means all namespaces, with a ClusterRole.
  StringMap environment;
  std::string feature_gates;
  bool use_kubernetes_proxy = false;
  std::string batch_scheduler = {};
};

/// The operator's Deployment, with its Service and the least RBAC that it needs.
std::vector<Json> operator_objects(const Installation& installation);

}  // namespace helio::render
