#pragma once

#include "console/call.h"

/// An action is a `helio` command, which the console runs with the viewer's credentials. So the command that
/// a page shows is the one that is run, and Kubernetes alone decides whether it may be. These functions throw
/// Error.
namespace helio::console {

Task<Json> show_command(Call& call);
Task<Json> perform_action(Call& call);

}  // namespace helio::console
