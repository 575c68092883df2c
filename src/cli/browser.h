#pragma once

#include "base/text.h"
#include "os/task.h"

namespace helio::cli {

/// Returns false if no browser was found. Other users of this machine can see `link` among its arguments.
Task<bool> open_browser(std::string link, const StringMap& environment);

}  // namespace helio::cli
