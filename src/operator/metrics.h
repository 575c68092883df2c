#pragma once

#include <map>
#include <string>

#include "base/formats/exposition.h"
#include "kube/client.h"
#include "kube/work_queue.h"
#include "operator/ray/poller.h"
#include "plan/core/observed.h"

namespace helio::op {

/// Prometheus metrics about the operator itself, under the names that dashboards made for KubeRay expect.
class Metrics {
 public:
  Metrics(std::string api_host, int64_t workers);

  void note_queued(const kube::WorkKey& key);
  void note_pass_started(const kube::WorkKey& key);
  void note_pass_ended(const kube::WorkKey& key, bool succeeded);
  void note_request(const kube::RequestRecord& request);
  void count(std::string_view name, const StringMap& labels) { recorded_.add(std::string(name), labels, 1); }
  void forget_counts(const StringMap& labels) { recorded_.forget(labels); }

  [[nodiscard]] std::string text(bool leading) const;

 private:
  using Moment = std::chrono::steady_clock::time_point;

  std::string api_host_;
  Exposition recorded_;
  std::map<kube::WorkKey, Moment> queued_at_;
  std::map<kube::WorkKey, Moment> started_at_;
};

/// Prometheus metrics about each object, as its controller gives them.
std::string object_metrics(const plan::Observed& observed, const RayPoller& ray);

}  // namespace helio::op
