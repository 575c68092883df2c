#pragma once

#include "base/json.h"
#include "base/problem.h"
#include "plan/core/plan.h"

namespace helio::plan {

/// What the operator has against a stored object. An unknown field is only a warning here, since the API
/// server has accepted it.
Problems review(JsonView object, const Settings& settings);

/// The event that says why `kind` is refused.
Event refusal_event(std::string_view kind, const Problems& problems);

/// One event for the warnings, if there are any.
void add_warning_event(const Problems& problems, Plan& plan);

}  // namespace helio::plan
