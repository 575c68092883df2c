#pragma once

#include "plan/service_pass.h"

namespace helio::plan {

/// Returns whether the service is suspended, or on its way there or back. Once begun, that runs to its end.
bool follow_suspension(ServicePass& pass);

}  // namespace helio::plan
