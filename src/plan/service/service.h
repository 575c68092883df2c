#pragma once

#include "plan/core/plan.h"

namespace helio::plan {

inline constexpr const char* kServiceFinalizer = "ray.io/rayservice-finalizer";

/// The next step for a stored RayService. A cluster is named in status before it is made, and is deleted only
/// when neither the status nor any Service or route leads to it.
Plan plan_service(JsonView object, const Inputs& inputs);

}  // namespace helio::plan
