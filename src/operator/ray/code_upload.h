#pragma once

#include "operator/ray/head_access.h"

namespace helio::op {

/// Uploads the stored packages that a job's request or a Serve configuration names, unless the head has them.
/// Does nothing if `prefix` is empty. Throws Error.
Task<> upload_stored_code(HeadAccess& access, ray::DashboardClient& dashboard, std::string ns,
                          std::string prefix, JsonView request_or_config);

}  // namespace helio::op
