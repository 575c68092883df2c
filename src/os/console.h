#pragma once

#include <functional>
#include <string_view>

namespace helio::os {

/// Where a long command prints.
struct Console {
  using Printer = std::function<void(std::string_view)>;

  Printer note;  ///< Prints a line of progress or a warning, unless it is empty.
  int output;    ///< The descriptor for a job's own output.
  Printer result = {};
  Printer error = {};
  /// Shows a line that the next one replaces, on a terminal only. Empty text erases it.
  Printer progress = [](std::string_view) {};
};

}  // namespace helio::os
