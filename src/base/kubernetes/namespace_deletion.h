#pragma once

#include <string_view>

#include "base/text.h"

namespace helio {

/// Whether `refusal` quotes what the API server says to every creation in a namespace that is being deleted.
inline bool blames_namespace_deletion(std::string_view refusal) {
  return contains(refusal, "because it is being terminated");
}

}  // namespace helio
