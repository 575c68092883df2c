#pragma once

#include "plan/core/plan.h"

namespace helio::plan {

/// The next step for a stored object of any of Ray's kinds.
Plan plan_object(JsonView object, const Inputs& inputs);

}  // namespace helio::plan
