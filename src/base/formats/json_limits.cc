#include "base/formats/json_limits.h"

#include "base/error.h"

namespace helio {

bool has_too_many_values(std::string_view json) {
  if (json.size() <= kMaxValues) return false;
  JsonNesting nesting;
  size_t count = 0;
  for (const char c : json) {
    nesting.take(c);
    const bool starts_value = !nesting.is_in_string() && (c == ',' || c == '[' || c == '{');
    if (starts_value && ++count > kMaxValues) return true;
  }
  return false;
}

Json parse_untrusted_json(std::string_view text) {
  if (has_too_many_values(text)) throw Error("the JSON has over {} values", kMaxValues);
  return parse_json(text);
}

}  // namespace helio
