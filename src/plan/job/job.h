#pragma once

#include "plan/core/plan.h"

namespace helio::plan {

inline constexpr const char* kJobFinalizer = "ray.io/rayjob-finalizer";

/// The next step for a stored RayJob. Each phase is written to status before anything is done in it, so a
/// crash at any point is resumed, not repeated.
Plan plan_job(JsonView object, const Inputs& inputs);

}  // namespace helio::plan
