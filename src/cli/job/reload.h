#pragma once

#include "run/service.h"

namespace helio::cli {

/// Makes a `PreparedService::reload` that watches the manifest and the local files that it names. `load`
/// reads the service's object afresh, and throws Error. Throws Error if the service has no local code.
std::function<std::optional<run::PreparedService>()> reloader(std::function<Json()> load, os::Path folder,
                                                              const StringMap& environment);

}  // namespace helio::cli
