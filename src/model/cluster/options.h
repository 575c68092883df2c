#pragma once

#include <map>
#include <optional>

#include "base/problem.h"
#include "base/text.h"
#include "base/time.h"

namespace helio::model {

/// A number, or a percentage of some total.
struct Share {
  int64_t amount = 1;
  bool is_percent = false;

  /// A percentage is rounded down, but not to 0 unless it is 0.
  [[nodiscard]] int64_t of(int64_t total) const;
};

/// What a cluster's annotations ask for.
struct ClusterOptions {
  bool rolling_update = false;
  bool replace_head = false;
  Share max_unavailable;
  std::optional<Share> max_disrupted;
  /// For a group's name, the groups to try in turn.
  std::map<std::string, Strings> fallback;
  Duration fallback_after{};
  Duration drain_timeout{};

  std::optional<Duration> idle_timeout;
  bool delete_when_idle = false;

  Duration redis_cleanup_timeout = 300s;

  /// A value that cannot be read is reported, and leaves the default.
  static ClusterOptions from(const StringMap& annotations, Problems& problems);
  static ClusterOptions from(const StringMap& annotations);

  /// How many of a group's `replicas` a rolling update may have unavailable. 0 if rolling updates are off.
  [[nodiscard]] int64_t unavailable_of(int64_t replicas) const;
};

}  // namespace helio::model
