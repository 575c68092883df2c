#pragma once

#include <vector>

#include "base/json.h"

namespace helio::preview {

struct FieldChange {
  std::string path;  ///< Items that have names go by them, as in "spec.workerGroupSpecs[gpu].replicas".
  Json from;         ///< Null if the field is new.
  Json to;           ///< Null if it is removed.
};

/// The differences in the spec, the labels and the annotations. Fields that hold YAML are compared as such.
std::vector<FieldChange> changed_fields(JsonView before, JsonView after);

/// The merge patch that `kubectl apply` would send: the manifest, and a null for each field that only the
/// last applied one has.
Json apply_patch(JsonView last_applied, Json manifest);

}  // namespace helio::preview
