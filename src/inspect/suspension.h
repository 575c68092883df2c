#pragma once

#include "base/json.h"

namespace helio::inspect {

/// Says why suspending the object, or resuming it, would not come back or would be undone. Returns "" if it
/// can be done. `place` has the flags that lead a command to the object.
std::string why_not_switched(JsonView object, bool suspends, const std::string& place);

}  // namespace helio::inspect
