#pragma once

#include "console/call.h"

namespace helio::console {

/// Tells a page over a WebSocket which objects have changed, of those that its viewer may list. A browser
/// allows only six plain requests to a host at once, so one that never ends would block the seventh tab.
Task<Json> push_changes(Call& call);

}  // namespace helio::console
