#pragma once

#include <string>

#include "base/text.h"
#include "os/files.h"
#include "os/task.h"
#include "work/console.h"

namespace helio::local {

/// The `ray` that the user `named`, else the one on PATH, else `version` in a cached virtual environment,
/// which is installed if need be, with pip's `extra`. Throws Error.
Task<os::Path> find_or_install_ray(std::string named, std::string version, std::string extra,
                                   const StringMap& environment, const work::Console& console);

}  // namespace helio::local
