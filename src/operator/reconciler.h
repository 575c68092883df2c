#pragma once

#include <functional>

#include "operator/executor.h"
#include "operator/settings.h"

namespace helio::op {

/// Feeds caches to planners, and their plans to the executor. It does no waiting of its own, so the same
/// code runs on the event loop and in the simulation.
class Reconciler {
 public:
  /// `on_work` is called whenever a key may have become ready.
  Reconciler(const Settings& settings, Ports ports, std::function<void()> on_work);

  [[nodiscard]] Caches& caches() { return caches_; }
  [[nodiscard]] RayPoller& ray() { return ray_; }
  [[nodiscard]] kube::WorkQueue& queue() { return queue_; }
  void wake(const kube::WorkKey& key);

  /// Runs one pass over a key taken from the queue, and reports the result to the queue. True on success.
  Task<bool> reconcile(kube::WorkKey key);

 private:
  Task<bool> run_pass(const kube::WorkKey& key);
  [[nodiscard]] plan::Plan make_plan(const kube::WorkKey& key, const Json& object,
                                     const plan::Answers& answers,
                                     const std::vector<plan::Refusal>& refusals) const;
  void schedule_next_pass(const kube::WorkKey& key, const plan::Plan& plan);

  const Settings& settings_;
  Ports ports_;
  std::function<void()> on_work_;
  kube::WorkQueue queue_;
  Caches caches_;
  RayPoller ray_;
  Executor executor_;
};

}  // namespace helio::op
