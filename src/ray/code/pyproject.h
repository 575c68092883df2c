#pragma once

#include "base/json.h"
#include "os/files.h"

/// Reads a Python project's dependencies, as lines of a pip requirements file. These functions throw Error.
namespace helio::ray {

Json read_toml(const os::Path& file);

/// The dependencies that a pyproject.toml declares, without any extras or groups.
Strings dependencies_in_pyproject(const os::Path& file);

/// The exact versions that a uv.lock has for those dependencies, and for all that they need in turn.
Strings dependencies_in_uv_lock(const os::Path& file);

}  // namespace helio::ray
