#pragma once

#include "base/json.h"
#include "base/problem.h"

namespace helio::inspect {

/// What an API server refuses in a Pod made from a template of sound shape.
void check_pod_template(JsonView pod_template, const FieldPath& path, Problems& problems);

}  // namespace helio::inspect
