#pragma once

#include "base/json.h"
#include "base/problem.h"
#include "plan/core/plan.h"

namespace helio::plan {

/// Validates a stored object. An unknown field is only a warning here, since the API
/// server has accepted it.
Problems review(JsonView object, const Settings& settings);

/// The warning event for an object that fails validation. `problems` must have an error.
Event refusal_event(std::string_view kind, const Problems& problems);

}  // namespace helio::plan
