#pragma once

#include <optional>
#include <string>

#include "base/json.h"
#include "base/time.h"
#include "model/cluster/status.h"

namespace helio::plan {

/// The epoch, if the field holds no time.
inline Time time_in(JsonView field) { return parse_time(field.text()).value_or(Time()); }

/// Why something is not ready.
struct Trouble {
  std::string reason = {};  ///< One word. Empty if nothing is known to be wrong.
  std::string message = {};

  explicit operator bool() const { return !reason.empty(); }
  bool operator==(const Trouble&) const = default;
};

/// The root cause that a Pod's status shows. Empty for a Pod that is only starting.
Trouble trouble_of(JsonView pod);

/// The Pod's own Ready condition, with a stuck container's reason in place of "ContainersNotReady".
Trouble readiness_of(JsonView pod);

/// What a cluster's own status says that it is waiting for. Empty if it is ready.
std::string why_not_ready(const model::ClusterStatus& cluster);

/// An unplanned end of a Pod or of one of its containers.
struct Death {
  std::string pod;
  std::string cause;
  bool is_disruption = false;  ///< Caused by preemption, eviction or the loss of the node.
  Time at = {};
  bool is_out_of_memory = false;

  bool operator==(const Death&) const = default;
};

/// Returns nothing for a worker that was merely deleted, since the autoscaler deletes workers all the time.
std::optional<Death> death_of(JsonView pod, bool is_head);

}  // namespace helio::plan
