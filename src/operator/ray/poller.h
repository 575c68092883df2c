#pragma once

#include <functional>
#include <map>
#include <memory>

#include "operator/ray/observer.h"
#include "operator/ray/probes.h"

namespace helio::op {

/// Runs a probe for each question, in a task of its own.
class RayPoller final : public RayObserver {
 public:
  using Wake = std::function<void(const kube::WorkKey&)>;

  RayPoller(HeadAccess access, Wake wake) : access_(access), wake_(std::move(wake)) {}

  /// Until cancelled.
  Task<> run() { return tasks_.run(os::forever()); }

  void follow(const kube::WorkKey& key, const plan::Questions& questions) override;
  [[nodiscard]] plan::Answers answers(const kube::WorkKey& key) const override;
  void submit(const kube::WorkKey& key, plan::SubmitJob job) override;

 private:
  template <class Probe>
  struct Poll;
  template <class Probe>
  using Polls = std::map<kube::WorkKey, std::shared_ptr<Poll<Probe>>>;

  template <class Probe>
  void follow(Polls<Probe>& polls, const kube::WorkKey& key,
              const std::optional<typename Probe::Query>& query);
  template <class Probe>
  Task<> keep_polling(kube::WorkKey key, std::shared_ptr<Poll<Probe>> poll);

  HeadAccess access_;
  Wake wake_;
  Polls<JobProbe> jobs_;
  Polls<NodesProbe> nodes_;
  Polls<UsageProbe> usages_;
  plan::PerCluster<Polls<ServeProbe>> serves_;
  plan::PerCluster<Polls<ProxyProbe>> proxies_;
  os::TaskGroup tasks_;
};

}  // namespace helio::op
