#pragma once

#include <vector>

#include "model/cluster/cluster.h"
#include "render/settings.h"

namespace helio::render {

inline constexpr const char* kPolicyApiVersion = "networking.k8s.io/v1";
inline constexpr const char* kPolicy = "NetworkPolicy";

/// The addresses behind the Service `kubernetes`. A policy applies after a Service's address is translated,
/// so it has to name these.
struct ApiServers {
  Strings addresses;  ///< Empty if unknown.
  int64_t port = 0;

  static ApiServers in_endpoint_slice(JsonView slice);
  bool operator==(const ApiServers&) const = default;
};

std::string policy_name(const model::RayCluster& cluster, const std::string& worker_group);

/// One NetworkPolicy for the head and one for each worker group, or none without `networkPolicy`. They are
/// written as an API server stores them. docs/isolation.md lists what they allow.
std::vector<Json> network_policies(const model::RayCluster& cluster, const Settings& settings,
                                   const ApiServers& api_servers = {});

}  // namespace helio::render
