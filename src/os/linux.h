#pragma once

#include <string>

#include "os/files.h"

namespace helio::os {

/// For files under /proc and /sys, which may be absent or vanish with their process. Empty if unreadable.
std::string read_if_there(const Path& path);

/// Returns the available memory in bytes, read from the `proc` and `sys` folders under `root`.
int64_t free_memory(const Path& root);

}  // namespace helio::os
