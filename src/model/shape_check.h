#pragma once

#include "base/problem.h"
#include "model/schema.h"

namespace helio::model {

/// Reports wrong types, missing fields and unknown ones. An unknown field that is surely a mistake has the
/// severity `misspelling`; one that may belong to a later Kubernetes only draws a warning.
void check_shape(const Schema& schema, JsonView value, const FieldPath& path, Severity misspelling,
                 Problems& problems);

}  // namespace helio::model
