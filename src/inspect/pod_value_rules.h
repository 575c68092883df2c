#pragma once

#include "base/json.h"
#include "base/problem.h"

namespace helio::inspect {

/// The part of `check_pod_template` that looks at one value at a time. `place` is the way to `object` in the
/// template, without indices, such as ".spec.containers.ports".
void check_pod_values(JsonView object, std::string_view place, const FieldPath& path, Problems& problems);

}  // namespace helio::inspect
