#pragma once

#include "base/json.h"
#include "base/problem.h"

namespace helio::inspect {

/// Reports what the API server would reject in a Pod made from this template, which must fit the schema.
void check_pod_template(JsonView pod_template, const FieldPath& path, Problems& problems);

}  // namespace helio::inspect
