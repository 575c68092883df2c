#pragma once

#include "base/problem.h"
#include "model/schema/schema.h"

namespace helio::model {

/// Whether a template engine or the shell was meant to replace `text`.
inline bool is_placeholder(std::string_view text) { return contains(text, "${") || contains(text, "{{"); }

/// Reports wrong types, missing fields and unknown ones. An unknown field that is surely a mistake has the
/// severity `misspelling`; one that may belong to a later Kubernetes only draws a warning.
void check_shape(const Schema& schema, JsonView value, const FieldPath& path, Severity misspelling,
                 Problems& problems);

}  // namespace helio::model
