#pragma once

#include <map>
#include <vector>

#include "base/json.h"
#include "base/time.h"

namespace helio::history {

// Keys of `Holding::seconds`.
inline constexpr const char* kCpu = "cpu";
inline constexpr const char* kMemory = "memory";  ///< In GiB.
inline constexpr const char* kIdleGpu = "idle-gpu";
/// Followed by a GPU's model, or else by its resource's name.
inline constexpr const char* kGpuPrefix = "gpu:";

/// An amount of each resource.
using Resources = std::map<std::string, double>;

/// What a cluster's Pods held over a stretch of time.
struct Holding {
  Time from;
  Time to;
  std::string owner = {};
  std::string workload = {};  ///< What the cluster was for, such as "rayjob/train".
  Resources seconds = {};     ///< Each amount times the seconds for which it was held.

  static Holding from_json(JsonView json);
  [[nodiscard]] Json to_json() const;

  /// The part of `seconds` after `start`, as if the amounts were steady.
  [[nodiscard]] Resources since(Time start) const;
};

/// Appends `next`. Neighbours with the same amounts are joined and, to keep the list short, so are the old
/// ones that differ least. The totals stay exact.
void add_holding(std::vector<Holding>& holdings, Holding next);

}  // namespace helio::history
