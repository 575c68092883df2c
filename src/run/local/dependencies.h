#pragma once

#include "base/json.h"
#include "os/console.h"
#include "os/files.h"
#include "os/task.h"

/// Ray would install a job's pip requirements anew for each cluster, after copying the whole virtual
/// environment that it runs in. Here they are installed once, on top of Ray's own packages, and kept for
/// later runs.
namespace helio::run::local {

/// Installs the requirements unless that has been done, and then calls `use_dependencies`. Throws Error.
Task<> install_dependencies(Json& runtime_env, const os::Path& ray, const StringMap& environment,
                            const os::Console& console);

/// Replaces the requirements by the place where they are installed. Otherwise they are left to Ray.
void use_dependencies(Json& runtime_env, const os::Path& ray, const StringMap& environment);

}  // namespace helio::run::local
