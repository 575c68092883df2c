#pragma once

#include "os/files.h"

/// A manifest or a requirements file can name any path as code. A server that packs code for other people
/// must not hand them its own files.
namespace helio::ray {

/// If this variable names a folder, `helio` takes code and dependencies only from inside it.
inline constexpr const char* kCodeRootVariable = "HELIO_CODE_ROOT";

/// Holds for the rest of this process. An empty `root` allows every path.
void confine_code_to(const os::Path& root);
/// Throws Error for a path outside that folder, whether or not it exists.
void check_confined(const os::Path& path);

}  // namespace helio::ray
