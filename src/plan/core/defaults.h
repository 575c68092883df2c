#pragma once

#include "plan/core/plan.h"

namespace helio::plan {

/// The reason of the event that says why a namespace's defaults cannot be used.
inline constexpr const char* kInvalidDefaults = "InvalidDefaults";

/// For an object that is seen for the first time: the plan that records its namespace's defaults on it, or
/// that waits for them to be corrected. Nothing if there is neither to do.
std::optional<Plan> take_defaults(JsonView object, const Inputs& inputs);

}  // namespace helio::plan
