#include "base/redaction.h"

namespace helio {

std::string without_url_credentials(std::string_view text) {
  constexpr std::string_view kAfterScheme = "://";
  std::string result;
  for (size_t at = text.find(kAfterScheme); at != std::string_view::npos; at = text.find(kAfterScheme)) {
    result += text.substr(0, at + kAfterScheme.size());
    text.remove_prefix(at + kAfterScheme.size());
    const size_t host = text.substr(0, text.find_first_of("/ \t\n\"")).rfind('@');
    if (host == std::string_view::npos) continue;
    result += "***";
    text.remove_prefix(host);
  }
  return result += text;
}

}  // namespace helio
