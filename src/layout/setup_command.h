#pragma once

#include <string>

#include "base/json.h"

namespace helio::layout {

/// A container's `command`, followed by its `args`.
Strings command_words(JsonView container);

/// Returns a shell script that runs `words` before `ray start`, or "" if `words` is empty.
std::string setup_script(const Strings& words);

}  // namespace helio::layout
