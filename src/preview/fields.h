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

/// The fields of the manifest that `live` was last applied from on the client's side, by kubectl or Helm 3.
Json last_applied_to(JsonView live);

/// What a user edits of a stored object: no status, and none of the annotations in which tools keep state.
Json editable_part(JsonView live);
/// `live` with the spec, labels and annotations of `edited`, which is as `editable_part` or kubectl gave it.
/// Throws Error if the object's spec has changed since then.
Json replaced(Json live, JsonView edited);

}  // namespace helio::preview
