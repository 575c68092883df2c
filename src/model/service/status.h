#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "model/cluster/status.h"

namespace helio::model {

inline constexpr std::string_view kUpgradeInProgress = "UpgradeInProgress";
inline constexpr std::string_view kRollbackInProgress = "RollbackInProgress";
inline constexpr std::string_view kServiceSuspending = "Suspending";
inline constexpr std::string_view kServiceSuspended = "Suspended";
/// Present from when an upgrade runs out of time until the spec is edited.
inline constexpr std::string_view kUpgradeFailed = "UpgradeFailed";
/// Present while Ray refuses the Serve configuration.
inline constexpr std::string_view kServeConfigRefused = "ServeConfigRefused";

/// Serve's view of an application or a deployment.
struct ServeState {
  std::string status;
  std::string message;

  bool operator==(const ServeState&) const = default;
};

struct Application {
  ServeState state;
  std::map<std::string, ServeState> deployments = {};

  bool operator==(const Application&) const = default;
};

using Applications = std::map<std::string, Application>;

/// Whether there is at least one application, and all are RUNNING.
bool all_run(const Applications& applications);
/// "application a is DEPLOYING", and whatever Serve says about it.
std::string describe(const std::string& name, const Application& application);

/// From Serve's answer to `GET /api/serve/applications/`.
Applications applications_in(JsonView details);
/// Rebuilds the running Serve configuration from that same answer.
Json config_in(JsonView details);

/// The active or the pending cluster of a service.
struct ServingStatus {
  std::string cluster_name;
  ClusterStatus cluster_status;
  Applications applications;
  std::optional<int64_t> capacity;  ///< Percent, like `traffic`. Both are set only for incremental upgrades.
  std::optional<int64_t> traffic;
  std::optional<Time> traffic_moved_at;

  bool operator==(const ServingStatus&) const = default;
};

struct ServiceStatus {
  ServingStatus active;
  ServingStatus pending;
  Conditions conditions;
  int64_t endpoints = 0;
  std::optional<Time> last_update_time;
  int64_t observed_generation = 0;

  static ServiceStatus from(JsonView json);
  [[nodiscard]] Json to_json() const;

  bool operator==(const ServiceStatus&) const = default;
};

/// For each of an application's deployments that is meant to have replicas, the Pods of those that take
/// requests. A Pod's name is empty if Ray does not know it.
using ReplicaPlaces = std::vector<Strings>;
/// One entry for each application that has been built.
std::vector<ReplicaPlaces> replica_places_in(JsonView details);

}  // namespace helio::model
