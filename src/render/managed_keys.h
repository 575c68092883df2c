#pragma once

#include <string>

#include "base/json.h"

namespace helio::render {

/// Adds that annotation, if there are such keys.
void record_managed_keys(Json& object);

}  // namespace helio::render
