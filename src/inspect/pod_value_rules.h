#pragma once

#include "base/json.h"
#include "base/problem.h"

namespace helio::inspect {

/// The part of `check_pod_template` that checks one value at a time. `place` is the path of `object` in the
/// template, without indices, such as ".spec.containers.ports".
void check_pod_values(JsonView object, std::string_view place, const FieldPath& path, Problems& problems);

}  // namespace helio::inspect
