#pragma once

#include <vector>

#include "base/json.h"
#include "ray/code/package.h"

namespace helio::ray {

/// Rewrites a runtime environment so that it names no local file: code becomes packages, which are returned
/// for upload, and requirement files are copied in. Relative paths start at `folder`. Throws Error.
std::vector<Package> pack_runtime_env(Json& runtime_env, const os::Path& folder,
                                      const StringMap& environment);

/// Whether no package of it can be over Ray's limit. That is quick, and finds what is missing or unreadable
/// too.
bool surely_fits(Json runtime_env, const os::Path& folder, const StringMap& environment);

/// Packs that of each application.
std::vector<Package> pack_serve_config(Json& config, const os::Path& folder, const StringMap& environment);

}  // namespace helio::ray
