#pragma once

#include <cstdint>

#include "model/cluster/cluster.h"
#include "model/service/serve_proxy.h"

namespace helio::layout {

inline constexpr int64_t kGcsPort = 6379;
inline constexpr int64_t kServePort = model::kDefaultServePort;
inline constexpr int64_t kMetricsPort = 8080;
inline constexpr int64_t kDashboardPort = 8265;
inline constexpr int64_t kClientPort = 10001;
inline constexpr int64_t kAgentPort = 52365;

/// The port that a `ray start` flag of the group names, or `fallback`.
inline int64_t port_param(const model::GroupSpec& group, std::string_view flag, int64_t fallback) {
  return parse_integer(lookup(group.ray_start_params, flag)).value_or(fallback);
}

/// The dashboard's port: the container port named "dashboard", or else the one that Ray is told to listen on.
inline int64_t dashboard_port(const model::ClusterSpec& spec) {
  return spec.head.ray_container()["ports"]
      .item_with("name", "dashboard")["containerPort"]
      .integer()
      .value_or(port_param(spec.head, "dashboard-port", kDashboardPort));
}

inline int64_t metrics_port(const model::GroupSpec& group) {
  return port_param(group, "metrics-export-port", kMetricsPort);
}

inline int64_t client_port(const model::ClusterSpec& spec) {
  return port_param(spec.head, "ray-client-server-port", kClientPort);
}

/// The port of Serve's proxy on a group's nodes: from the Serve configuration, or else the container port
/// named "serve", or else the default.
inline int64_t serve_port(const model::RayCluster& cluster, const model::GroupSpec& group) {
  const JsonView named = group.ray_container()["ports"].item_with("name", "serve")["containerPort"];
  return model::ServeProxy::in_annotations(cluster.meta.annotations)
      .port.value_or(named.integer().value_or(kServePort));
}

}  // namespace helio::layout
