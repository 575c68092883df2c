#pragma once

#include <string>

#include "base/json.h"

namespace helio::render {

/// Sets `annotation::kManagedKeys` on `object`, if it has any such keys.
void record_managed_keys(Json& object);

}  // namespace helio::render
