#pragma once

#include "base/problem.h"
#include "model/schema/schema.h"

namespace helio::model {

/// Whether `text` contains a template or shell placeholder that was never filled in.
inline bool is_placeholder(std::string_view text) { return contains(text, "${") || contains(text, "{{"); }

/// Reports wrong types, missing fields and unknown fields. An unknown field that is clearly a mistake gets
/// the severity `misspelling`; one that a newer Kubernetes might know gets only a warning.
void check_shape(const Schema& schema, JsonView value, const FieldPath& path, Severity misspelling,
                 Problems& problems);

}  // namespace helio::model
