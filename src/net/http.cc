#include "net/http.h"

#include "base/text.h"

namespace helio::net {

std::string header_value(const Headers& headers, std::string_view name) {
  for (const auto& [key, value] : headers) {
    if (to_lower(key) == to_lower(name)) return value;
  }
  return {};
}

}  // namespace helio::net
