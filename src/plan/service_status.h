#pragma once

#include "plan/service_pass.h"

namespace helio::plan {

/// Counts the endpoints, and sets Ready and UpgradeInProgress.
void observe_service(ServicePass& pass);

/// Whether it has failed for good to become ready within its initializing timeout.
bool has_timed_out(const model::ServiceStatus& status);

/// Returns whether the service is suspended, or on its way there or back. Once begun, that runs to its end.
bool follow_suspension(ServicePass& pass);

}  // namespace helio::plan
