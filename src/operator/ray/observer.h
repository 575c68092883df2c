#pragma once

#include "base/json.h"
#include "kube/work_queue.h"
#include "plan/core/ray_view.h"

namespace helio::op {

/// Ray's heads, observed like any other cache, so that a dead one delays nobody else.
class RayObserver {
 public:
  virtual ~RayObserver() = default;

  /// What to keep asking for `key`. A new answer wakes the key.
  virtual void follow(const kube::WorkKey& key, const plan::Questions& questions) = 0;
  [[nodiscard]] virtual plan::Answers answers(const kube::WorkKey& key) const = 0;
  /// Sends `request` once, in the background. There is no answer until Ray has been asked again after that.
  virtual void submit(const kube::WorkKey& key, plan::SubmitJob job) = 0;
};

}  // namespace helio::op
