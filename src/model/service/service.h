#pragma once

#include <optional>
#include <string>

#include "model/cluster/cluster.h"
#include "model/service/serve_proxy.h"
#include "model/service/status.h"

namespace helio::model {

enum class UpgradeStrategy : uint8_t { kUnset, kNewCluster, kIncremental, kNone, kUnknown };

/// The steps of an incremental upgrade. Amounts are in percent.
struct UpgradeSteps {
  int64_t capacity = 100;
  int64_t traffic = 0;
  Duration interval{};
  std::string gateway_class;
  Json gateway_ref;  ///< Null unless the route goes to a Gateway that exists.
};

/// What a service's annotations ask for.
struct ServiceOptions {
  std::optional<Duration> initializing_timeout;
  std::optional<Duration> upgrade_deadline;

  static ServiceOptions from(const StringMap& annotations, Problems& problems);
};

struct ServiceSpec {
  Json json;            ///< As written, for the fields that are only passed on.
  ClusterSpec cluster;  ///< Without the name of its head Service: two clusters cannot share one.
  std::string head_service_name;
  std::string serve_config;
  UpgradeStrategy strategy = UpgradeStrategy::kUnset;
  UpgradeSteps steps;
  Duration deletion_delay{};
  bool head_serves = true;
  bool suspended = false;

  static ServiceSpec from(JsonView spec);

  JsonView operator[](std::string_view field) const { return JsonView(json)[field]; }
  [[nodiscard]] ServeProxy proxy() const { return ServeProxy::in_config(serve_config); }
  [[nodiscard]] bool is_incremental() const { return strategy == UpgradeStrategy::kIncremental; }
};

struct RayService {
  ObjectMeta meta;
  ServiceSpec spec;
  ServiceOptions options;
  ServiceStatus status;

  /// Reads whatever is there; `validate` says whether it makes sense.
  static RayService from(JsonView object);
};

}  // namespace helio::model
