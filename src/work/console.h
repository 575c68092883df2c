#pragma once

#include <functional>
#include <string_view>

namespace helio::work {

/// Where a run speaks to the user.
struct Console {
  std::function<void(std::string_view)> note;  ///< One line of progress or warning.
  int output;                                  ///< The descriptor for the job's own bytes.
};

}  // namespace helio::work
