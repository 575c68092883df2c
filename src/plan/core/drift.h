#pragma once

#include "base/json.h"

namespace helio::plan {

/// The merge patch that makes `live`, a ResourceView's content, say what `wanted` does; empty if it does
/// already. It leaves what the API server and other controllers have added. Nothing if only a new object will
/// do.
std::optional<JsonObject> repair(JsonView wanted, JsonView live);

/// The fields that such a patch changes, for people: "annotations, ports".
std::string fields_of(const JsonObject& patch);

}  // namespace helio::plan
