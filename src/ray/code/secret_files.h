#pragma once

#include "os/files.h"

namespace helio::ray {

/// Whether a file or folder is known to hold credentials, by its name or, for a small file, by its content.
bool holds_secrets(const os::Path& path);

/// For the rest of this process, no file that holds `key` is uploaded, even if an ignore file asks for it.
void never_upload(std::string key);
bool holds_forbidden_key(const os::Path& path);

}  // namespace helio::ray
