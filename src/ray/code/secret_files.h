#pragma once

#include "os/files.h"

namespace helio::ray {

/// Whether a file or folder is known to hold credentials, by its name or, for a small file, by its content.
bool holds_secrets(const os::Path& path);

}  // namespace helio::ray
