#pragma once

#include <string>

#include "base/json.h"

namespace helio::render {

/// An annotation that lists the keys which came from the user's spec, such as "annotations/team" or
/// "spec/tls". It tells a key that the user has since removed from one that another controller added.
inline constexpr const char* kManagedKeys = "heliostat.dev/managed-keys";

/// Sets `kManagedKeys` on `object`, if it has any such keys.
void record_managed_keys(Json& object);

}  // namespace helio::render
