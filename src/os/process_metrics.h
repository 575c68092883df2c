#pragma once

#include "base/formats/exposition.h"
#include "os/platform.h"

namespace helio::os {

inline void add_process_metrics(Exposition& metrics) {
  const Footprint footprint = own_footprint();
  metrics.add("process_cpu_seconds_total", {}, footprint.cpu_seconds);
  metrics.add("process_resident_memory_bytes", {}, static_cast<double>(footprint.resident_bytes));
  metrics.add("process_open_fds", {}, static_cast<double>(footprint.descriptors));
}

}  // namespace helio::os
