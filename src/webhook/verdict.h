#pragma once

#include <string>

#include "base/json.h"

namespace helio::webhook {

/// The answer to one admission request.
struct Verdict {
  std::string denial = {};  ///< Empty if it is allowed.
  Strings warnings = {};
  JsonArray patch = {};
};

}  // namespace helio::webhook
