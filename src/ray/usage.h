#pragma once

#include "ray/dashboard_client.h"

namespace helio::ray {

struct Usage {
  std::string user;  ///< A message naming one thing that is running. Empty if the cluster is idle.
  std::optional<Time> last_job_end;
};

/// Finds out whether a cluster is in use. Looks for running jobs and drivers, however they were started, and
/// for actors that outlive their driver, such as Serve's. Throws Error if it cannot be certain.
Task<Usage> find_usage(DashboardClient& dashboard);

}  // namespace helio::ray
