#pragma once

#include "model/cluster/cluster.h"

namespace helio::model {

struct PoolStatus {
  int64_t size = 0;
  int64_t ready = 0;
  std::optional<Time> refill_time;
  Conditions conditions;
  int64_t observed_generation = 0;

  static PoolStatus from(JsonView json);
  [[nodiscard]] Json to_json() const;
  bool operator==(const PoolStatus&) const = default;
};

/// Keeps spare clusters ready for jobs to claim.
struct RayClusterPool {
  ObjectMeta meta;
  int64_t size = 0;
  Duration refill_delay{};
  ClusterSpec cluster;
  PoolStatus status;

  /// Parses without validating; see `validate`.
  static RayClusterPool from(JsonView object);
};

}  // namespace helio::model
