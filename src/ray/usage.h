#pragma once

#include "ray/dashboard_client.h"

namespace helio::ray {

struct Usage {
  std::string user;  ///< One thing that is running, for people. Empty if nothing is.
  std::optional<Time> last_job_end;
};

/// Looks for a job or a driver, however it was started, and for an actor that has outlived its driver, as
/// Serve's do. Throws Error unless the answer is certain.
Task<Usage> find_usage(DashboardClient& dashboard);

}  // namespace helio::ray
