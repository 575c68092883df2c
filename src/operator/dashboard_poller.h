#pragma once

#include <functional>
#include <map>
#include <memory>

#include "kube/client.h"
#include "operator/dashboards.h"
#include "ray/jobs_client.h"

namespace helio::op {

/// Polls each followed job in a task of its own: quickly while a change is expected, slowly when steady.
class DashboardPoller final : public Dashboards {
 public:
  using Wake = std::function<void(const kube::WorkKey&)>;

  DashboardPoller(kube::Client& client, bool through_api_server, Wake wake);

  /// Until cancelled.
  Task<> run();

  void follow(const kube::WorkKey& key, const std::optional<plan::JobQuery>& query) override;
  [[nodiscard]] const plan::JobReport* report(const kube::WorkKey& key) const override;
  void submit(const kube::WorkKey& key, Json request) override;
  Task<> stop(plan::JobQuery query) override;

 private:
  struct Poll;

  Task<ray::JobsClient> connect(const plan::JobQuery& query);
  Task<> keep_polling(kube::WorkKey key, std::shared_ptr<Poll> poll);
  Task<plan::JobReport> ask(Poll& poll);

  kube::Client& client_;
  bool through_api_server_;
  Wake wake_;
  std::map<kube::WorkKey, std::shared_ptr<Poll>> polls_;
  os::TaskGroup tasks_;
};

}  // namespace helio::op
