#pragma once

#include <optional>

#include "base/json.h"
#include "kube/work_queue.h"
#include "os/task.h"
#include "plan/dashboard.h"

namespace helio::op {

/// Ray's dashboards, observed like any other cache, so that a dead head delays nobody else.
class Dashboards {
 public:
  virtual ~Dashboards() = default;

  /// What to keep asking for `key`, if anything. A new answer wakes the key.
  virtual void follow(const kube::WorkKey& key, const std::optional<plan::JobQuery>& query) = 0;
  /// The last answer, or null.
  [[nodiscard]] virtual const plan::JobReport* report(const kube::WorkKey& key) const = 0;
  /// Sends `request` once, in the background. There is no report until Ray has been asked again after that.
  virtual void submit(const kube::WorkKey& key, Json request) = 0;
  virtual Task<> stop(plan::JobQuery query) = 0;
};

}  // namespace helio::op
