#pragma once

#include "plan/service/pass.h"

namespace helio::plan {

/// The reason why a service that has never served is not ready.
inline constexpr const char* kInitializing = "Initializing";

/// Counts the endpoints, and sets Ready and UpgradeInProgress.
void observe_service(ServicePass& pass);

/// Whether the service missed its initializing timeout, which is permanent.
bool has_timed_out(const model::ServiceStatus& status);

}  // namespace helio::plan
