#pragma once

#include <string>

#include "base/text.h"

namespace helio::cli {

/// Parses a command line and runs its verb. `program` is the path that it was started by. Throws Error.
int run_command_line(const std::string& program, Strings words, const StringMap& environment);

}  // namespace helio::cli
