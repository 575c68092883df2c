#pragma once

#include <string>

#include "os/files.h"

namespace helio::os {

/// For files under /proc and /sys, which may be absent or vanish with their process. Empty if unreadable.
std::string read_if_there(const Path& path);

}  // namespace helio::os
