#pragma once

#include <map>
#include <string>

#include "operator/caches.h"

namespace helio::op {

/// Prometheus metrics, under the names that dashboards made for KubeRay expect.
class Metrics {
 public:
  void count_pass(const std::string& kind, bool succeeded) { ++passes_[{kind, succeeded}]; }

  /// About the operator itself.
  [[nodiscard]] std::string process_text(size_t queue_depth, bool leading) const;
  /// About each RayCluster and RayJob.
  static std::string resource_text(const Caches& caches);

 private:
  std::map<std::pair<std::string, bool>, int64_t> passes_;
};

}  // namespace helio::op
