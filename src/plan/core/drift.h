#pragma once

#include "base/json.h"

namespace helio::plan {

/// The merge patch that makes `live`, a ResourceView's content, match `wanted`; empty if it already does.
/// Fields added by others are kept. Returns nothing if an immutable field differs.
std::optional<JsonObject> repair(JsonView wanted, JsonView live);

/// Lists the fields that a patch from `repair` changes, for messages: "annotations, ports".
std::string fields_of(const JsonObject& patch);

}  // namespace helio::plan
