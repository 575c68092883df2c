#pragma once

#include <functional>

#include "kube/events.h"
#include "operator/ray/head_access.h"
#include "os/event_loop.h"
#include "plan/core/plan.h"

namespace helio::op {

/// Everything outside the process that passes and pollers touch. The simulation supplies its own.
struct Ports {
  kube::Api& api;
  HeadAccess& heads;
  std::function<void(const kube::Occurrence&)> record;
  std::function<Instant()> monotonic_now;
  std::function<Time()> wall_now;
  std::function<std::string()> entropy;
  /// Waits between two questions to a head: until the deadline, or until it is notified.
  std::function<Task<>(os::Notifier&, Instant)> pause = &os::Notifier::wait;
  std::function<void(const plan::Increment&)> count = [](const plan::Increment&) {};
};

}  // namespace helio::op
