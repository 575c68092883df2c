#pragma once

#include <algorithm>

#include "base/time.h"

namespace helio {

/// `first` doubled for each earlier failure, up to `cap`.
inline Duration doubled(Duration first, int earlier_failures, Duration cap) {
  Duration delay = first;
  for (int i = 0; i < earlier_failures && delay < cap; ++i) delay *= 2;
  return std::min(delay, cap);
}

}  // namespace helio
