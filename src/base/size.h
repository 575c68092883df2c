#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

namespace helio {

/// For a size or count that was read from outside. A plain cast would make a negative one huge.
inline uint64_t size_or_zero(std::optional<int64_t> number) {
  return static_cast<uint64_t>(std::max<int64_t>(0, number.value_or(0)));
}

}  // namespace helio
