#pragma once

#include <string_view>

#include "base/text.h"

namespace helio {

/// Whether `refusal` contains the API server's error for creating an object in a terminating namespace.
inline bool blames_namespace_deletion(std::string_view refusal) {
  return contains(refusal, "because it is being terminated");
}

}  // namespace helio
