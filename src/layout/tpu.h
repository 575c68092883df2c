#pragma once

#include <string>
#include <utility>
#include <vector>

#include "layout/service_names.h"
#include "model/cluster/tpu.h"

namespace helio::layout {

/// One host of a TPU slice. Its whole configuration derives from these fields, never from another Pod.
struct TpuHost {
  std::string cluster;
  std::string group;
  int64_t slice = 0;
  int64_t host = 0;
  int64_t hosts = 1;

  [[nodiscard]] std::string slice_name() const;
  [[nodiscard]] std::string host_name() const;
  /// The headless Service under which the host names resolve.
  [[nodiscard]] std::string domain() const { return cluster + kHeadlessServiceSuffix; }
};

/// The variables with which the Pod's TPU container number `position` finds its peers.
std::vector<std::pair<std::string, std::string>> tpu_variables(const TpuHost& host,
                                                               const model::TpuRequest& request,
                                                               int64_t position, bool is_multislice);

}  // namespace helio::layout
