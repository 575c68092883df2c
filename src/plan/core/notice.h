#pragma once

#include <optional>
#include <string>

#include "base/json.h"
#include "base/time.h"

namespace helio::plan {

/// An announcement that a Kubernetes node will end. A cordon is none.
struct Notice {
  std::string cause = {};                  ///< Empty if there is no notice.
  std::optional<Duration> time_left = {};  ///< From when it appears. Unknown if the node waits for its Pods.

  static Notice of(JsonView node);

  explicit operator bool() const { return !cause.empty(); }
  bool operator==(const Notice&) const = default;
};

}  // namespace helio::plan
