#pragma once

#include "base/json.h"
#include "base/problem.h"
#include "render/settings.h"

namespace helio::render {

/// What keeps a valid object from running on Kubernetes, such as a feature that this version
/// does not have. Those are refused by name, never ignored.
Problems check_for_kubernetes(JsonView object, const Settings& settings);

}  // namespace helio::render
