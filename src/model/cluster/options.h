#pragma once

#include <optional>

#include "base/problem.h"
#include "base/text.h"
#include "base/time.h"

namespace helio::model {

/// What a cluster's annotations ask for.
struct ClusterOptions {
  bool rolling_update = false;
  bool replace_head = false;
  int64_t max_unavailable = 1;
  bool max_unavailable_is_percent = false;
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
