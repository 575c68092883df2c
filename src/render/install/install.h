#pragma once

#include <string>
#include <vector>

#include "base/json.h"

namespace helio::render {

/// The same name as KubeRay's Lease, so that the two operators never act together.
inline constexpr const char* kLeaseName = "ray-operator-leader";
/// An annotation of that Lease: its holder's namespaces, separated by commas, or "" for all.
inline constexpr const char* kWatchedNamespaces = "heliostat.dev/watch-namespace";

/// The names of KubeRay's feature gates.
inline constexpr std::string_view kFeatureGates =
    "RayClusterStatusConditions RayJobDeletionPolicy RayMultiHostIndexing RayServiceIncrementalUpgrade "
    "RayCronJob "
    "SidecarSubmitterRestart RayClusterNetworkPolicy GCSFaultToleranceEmbeddedStorage RayClusterMTLS "
    "RayClusterHistoryServer KubernetesWAS NodeLabelDelivery GCSFaultToleranceActivePassiveHead "
    "RayNodeEventForwarder";

/// The name of the recorder's Deployment, Service, claim and role bindings.
inline constexpr const char* kRecorderName = "heliostat-history";

struct HistoryInstallation {
  bool is_enabled = true;
  std::string s3_url = {};  ///< Empty for a PersistentVolumeClaim.
  std::string secret = {};  ///< Has the recorder's variables, such as its keys for S3.
  std::string storage_class = {};
  std::string size = "20Gi";
  std::string max_age = "30d";
};

/// The web console, which the recorder serves.
struct ConsoleInstallation {
  bool is_enabled = true;
  StringMap flags = {};     ///< Those of the recorder that say how users log in. Empty values are left out.
  std::string secret = {};  ///< Has OIDC_CLIENT_SECRET and OIDC_CA.
};

struct Installation {
  std::string ns = "default";
  std::string image;
  Strings watched_namespaces;  ///< Empty means all namespaces, with a ClusterRole.
  StringMap environment;
  std::string feature_gates;
  bool use_kubernetes_proxy = false;
  std::string batch_scheduler = {};
  HistoryInstallation history = {};
  ConsoleInstallation console = {};
};

/// The operator's Deployment, with its Service and the least RBAC that it needs.
std::vector<Json> operator_objects(const Installation& installation);

/// The recorder's Deployment, with its Service, its storage, and the RBAC for it and its callers.
std::vector<Json> recorder_objects(const Installation& installation);

}  // namespace helio::render
