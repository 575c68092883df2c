#pragma once

#include <string>

#include "base/text.h"
#include "os/console.h"
#include "os/files.h"
#include "os/task.h"

namespace helio::run::local {

/// Returns the `ray` program that the user `named`, or else the one on PATH. Failing both, installs
/// `ray[extra]` at `version` into a cached virtual environment. Throws Error.
Task<os::Path> find_or_install_ray(std::string named, std::string version, std::string extra,
                                   const StringMap& environment, const os::Console& console);

}  // namespace helio::run::local
