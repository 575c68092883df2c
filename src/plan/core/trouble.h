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

/// The root cause that a Pod's status shows. None for one that is only starting.
Trouble trouble_of(JsonView pod);

/// The Pod's own Ready condition, with a stuck container's reason in place of "ContainersNotReady".
Trouble readiness_of(JsonView pod);

/// What a cluster's own status says that it is waiting for. Empty if it is ready.
std::string why_not_ready(const model::ClusterStatus& cluster);

/// How a Pod, or a container of it, came to an end that nobody asked for.
struct Death {
  std::string pod;
  std::string cause;
  bool is_disruption = false;  ///< Kubernetes took it away: by preemption, by eviction, or with its node.
  Time at = {};
  bool is_out_of_memory = false;

  bool operator==(const Death&) const = default;
};

/// Returns nothing for a worker that was merely deleted, since the autoscaler deletes workers all the time.
std::optional<Death> death_of(JsonView pod, bool is_head);

}  // namespace helio::plan
