#pragma once

#include "plan/service/pass.h"

namespace helio::plan {

/// The reason why a service that has never served is not ready.
inline constexpr const char* kInitializing = "Initializing";

/// Counts the endpoints, and sets Ready and UpgradeInProgress.
void observe_service(ServicePass& pass);

/// Whether it has failed for good to become ready within its initializing timeout.
bool has_timed_out(const model::ServiceStatus& status);

}  // namespace helio::plan
