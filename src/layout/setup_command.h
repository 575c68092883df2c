#pragma once

#include <string>

#include "base/json.h"

namespace helio::layout {

/// A container's `command`, followed by its `args`.
Strings command_words(JsonView container);

/// Shell text that runs those words before `ray start`. Empty if there are none.
std::string setup_script(const Strings& words);

}  // namespace helio::layout
