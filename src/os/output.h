#pragma once

#include <string>

#include "os/task.h"

namespace helio::os {

/// Writes `text` without ever blocking the event loop, however slow the reader. What is written is removed
/// from `text`, so a cancelled call can be resumed. Throws Error.
Task<> drain_to(int fd, std::string& text);

}  // namespace helio::os
