#include "akash/lease/money.h"

#include <fmt/format.h>

namespace helio::akash {

std::string format_dollars(double dollars) {
  if (dollars >= 0.1) return fmt::format("${:.2f}", dollars);
  std::string text = fmt::format("${:.4f}", dollars);
  for (int spare = 2; spare > 0 && text.ends_with('0'); --spare) text.pop_back();
  return text;
}

}  // namespace helio::akash
