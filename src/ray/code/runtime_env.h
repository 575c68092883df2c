#pragma once

#include <vector>

#include "base/json.h"
#include "ray/code/package.h"

namespace helio::ray {

/// Rewrites a runtime environment so that it refers to no local files. Code is packed into packages, which
/// are returned for upload, and requirements are inlined. Relative paths start at `folder`. Throws Error.
std::vector<Package> pack_runtime_env(Json& runtime_env, const os::Path& folder,
                                      const StringMap& environment);

/// A quick check, without zipping, that no package of `runtime_env` can exceed Ray's size limit. Throws Error
/// for missing or unreadable files.
bool surely_fits(Json runtime_env, const os::Path& folder, const StringMap& environment);

/// A value that changes when a file that `pack_runtime_env` would read is saved. It reads no code. Throws
/// Error.
std::string fingerprint(Json runtime_env, const os::Path& folder, const StringMap& environment);

/// Calls `pack_runtime_env` for each application of a Serve configuration.
std::vector<Package> pack_serve_config(Json& config, const os::Path& folder, const StringMap& environment);

}  // namespace helio::ray
