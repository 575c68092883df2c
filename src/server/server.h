#pragma once

#include "os/task.h"
#include "server/settings.h"

namespace helio::server {

/// Serves until SIGTERM or SIGINT. Throws Error if it cannot start.
Task<> run_server(Settings settings);

}  // namespace helio::server
