#pragma once

#include <string>

#include "base/json.h"

namespace helio::plan {

/// Why something is not ready.
struct Trouble {
  std::string reason = {};  ///< One word. Empty if nothing is known to be wrong.
  std::string message = {};

  explicit operator bool() const { return !reason.empty(); }
  bool operator==(const Trouble&) const = default;
};

/// The root cause that a Pod's status shows. None for one that is only starting.
Trouble trouble_of(JsonView pod);

/// The Pod's own Ready condition, with a stuck container's reason in place of "ContainersNotReady".
Trouble readiness_of(JsonView pod);

}  // namespace helio::plan
