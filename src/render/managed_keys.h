#pragma once

#include <string>

#include "base/json.h"

namespace helio::render {

/// Lists the keys of an object that came from the user's spec, such as "annotations/team" or "spec/tls".
/// Without it, one that the user has since removed could not be told from one that a controller added.
inline constexpr const char* kManagedKeys = "heliostat.dev/managed-keys";

/// Adds that annotation, if there are such keys.
void record_managed_keys(Json& object);

}  // namespace helio::render
