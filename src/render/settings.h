#pragma once

#include <string>

#include "base/json.h"

namespace helio::render {

/// The operator's settings that shape the objects it creates.
struct Settings {
  std::string cluster_domain = "cluster.local";
  bool inject_init_container = true;
  bool inject_probes = true;
  bool default_token_auth = true;  ///< Applies to Ray versions that require tokens by default.
  bool login_shell = false;
  bool head_service_has_cluster_ip = false;
  bool fixed_head_pod_name = false;
  bool index_labels = true;
  bool use_routes = false;           ///< Create OpenShift Routes instead of Ingresses.
  bool workload_scheduling = false;  ///< The KubernetesWAS gate, read only to refuse its use.

  std::string batch_scheduler;  ///< Empty for none.
  Strings own_namespaces;       ///< Where the operator and the recorders run.
  bool reaches_ray_through_api_server = false;
  JsonArray head_sidecars;
  JsonArray worker_sidecars;
  JsonArray default_env;
  StringMap default_labels;
  StringMap default_annotations;

  bool operator==(const Settings&) const = default;
};

}  // namespace helio::render
