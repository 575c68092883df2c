#pragma once

#include <string>

#include "base/text.h"
#include "os/console.h"
#include "os/files.h"
#include "os/task.h"

namespace helio::run::local {

/// The `ray` that the user `named`, else the one on PATH, else `version` in a cached virtual environment,
/// which is installed if need be, with pip's `extra`. Throws Error.
Task<os::Path> find_or_install_ray(std::string named, std::string version, std::string extra,
                                   const StringMap& environment, const os::Console& console);

}  // namespace helio::run::local
