#pragma once

#include "base/json.h"
#include "base/problem.h"
#include "render/settings.h"

namespace helio::render {

/// Reports what would keep a valid object from running on Kubernetes, such as a feature that this version
/// lacks. An unsupported field is always an error, and never silently ignored.
Problems check_for_kubernetes(JsonView object, const Settings& settings);

}  // namespace helio::render
